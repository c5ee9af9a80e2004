-- The answers that differ from the experiment's previous snapshot, or from `against`: fixed, broken or just changed.
-- As in `winohunt compare`, repeats pair up in order, and the later version's labels count where it has them.
WITH sides AS (
    SELECT *, row_number() OVER (PARTITION BY version, problem_id ORDER BY position) AS repeat
    FROM all_predictions
    WHERE version IN (getvariable('version'), getvariable('against'))
)
SELECT
    b.position,
    problem_text(text, candidates) AS text,
    coalesce(candidates[a.answer + 1], a.answer_text) AS was,
    coalesce(candidates[b.answer + 1], b.answer_text) AS now,
    CASE coalesce(b.label, a.label) WHEN b.answer THEN 'fixed' WHEN a.answer THEN 'broken' ELSE 'changed' END AS outcome,
    source_id AS id,
    a.confidence AS was_confidence,
    b.confidence AS now_confidence,
    a.version AS was_version,
    b.version AS now_version
FROM sides AS a
JOIN sides AS b USING (problem_id, repeat)
JOIN problems USING (problem_id)
JOIN labels ON labels.position = b.position
WHERE a.version = getvariable('against') AND b.version = getvariable('version')
    AND (a.answer <> b.answer OR was <> now)
ORDER BY outcome, b.position;
