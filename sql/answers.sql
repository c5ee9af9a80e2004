-- The view `answers`: a row for each problem of each version, in words. Read views.sql and tables.sql first.
CREATE OR REPLACE MACRO answers_in_words() AS TABLE
SELECT
    collection,
    experiment,
    coalesce(solved.as_of, versions.as_of) AS as_of,
    coalesce(solved.is_latest, false) AS is_latest,
    version,
    position,
    source_id AS id,
    problem_text(text, candidates) AS text,
    pronoun,
    coalesce(candidates[answered.answer + 1], answer_text) AS answer,
    candidates[answered.label + 1] AS label,
    is_correct,
    confidence,
    candidates[answered.lm_answer + 1] AS lm_answer,
    candidates[answered.knowledge_answer + 1] AS knowledge_answer,
    problem_id,
    group_id,
    task
FROM all_predictions AS answered
JOIN all_problems USING (version, problem_id)
JOIN (SELECT version, position, source_id FROM all_labels) USING (version, position)
JOIN versions USING (version)
LEFT JOIN (
    SELECT version, max(as_of) AS as_of, bool_or(is_latest) AS is_latest FROM history GROUP BY version
) AS solved USING (version);

-- The user's own columns follow. A view cannot hold a PIVOT, so their SELECT list is built as text, with every name
-- quoted. A name that the view already has gets the prefix `user_`.
SET VARIABLE user_select_list = (
    SELECT coalesce(string_agg(
        format(
            ', max(value) FILTER (name = ''{}'') AS "{}{}"',
            replace(name, '''', ''''''),
            CASE WHEN name IN (SELECT column_name FROM (DESCRIBE FROM answers_in_words())) THEN 'user_' ELSE '' END,
            replace(name, '"', '""')
        ),
        '' ORDER BY name
    ), '')
    FROM (SELECT DISTINCT name FROM all_user_columns)
);

CREATE OR REPLACE VIEW answers AS
FROM answers_in_words() LEFT JOIN query(
    'SELECT version, position' || getvariable('user_select_list')
    || ' FROM all_user_columns GROUP BY all_user_columns.version, all_user_columns.position'
) USING (version, position);
