-- What each source gave: searches, texts, those kept as knowledge, and how often its evidence points the right way.
-- A text counts once for each problem, and for each source that found it.
WITH searched AS (
    SELECT source, count(*) AS searches, count(*) FILTER (status = 'failed') AS failed FROM searches GROUP BY source
), found AS (
    SELECT DISTINCT source, problem_id, text_id FROM snippets
), texts AS (
    SELECT
        source,
        count(*) AS texts,
        count(*) FILTER (screened.is_kept) AS screened,
        count(knowledge.rank) AS knowledge
    FROM found JOIN screened USING (problem_id, text_id) LEFT JOIN knowledge USING (problem_id, text_id)
    GROUP BY source
), rules AS (
    SELECT
        source,
        count(*) AS rules,
        avg(((candidate = label) <> is_against)::INTEGER) AS rule_accuracy
    FROM found
    JOIN evidence USING (problem_id, text_id)
    JOIN (SELECT problem_id, min(label) AS label FROM predictions GROUP BY problem_id) USING (problem_id)
    GROUP BY source
)
SELECT
    source,
    searches,
    failed,
    coalesce(texts, 0) AS texts,
    coalesce(screened, 0) AS screened,
    coalesce(knowledge, 0) AS knowledge,
    coalesce(rules, 0) AS rules,
    rule_accuracy
FROM searched LEFT JOIN texts USING (source) LEFT JOIN rules USING (source)
ORDER BY rules DESC, knowledge DESC, source;
