-- The problems that most versions get wrong, and are surest of when they do.
WITH record AS (
    SELECT
        problem_id,
        count(DISTINCT version) AS versions,
        count(DISTINCT version) FILTER (NOT is_correct) AS wrong,
        avg(confidence) FILTER (NOT is_correct) AS confidence
    FROM all_predictions
    WHERE is_correct IS NOT NULL
    GROUP BY problem_id
)
SELECT position, problem_text(text, candidates) AS text, versions, wrong, confidence
FROM record
JOIN problems USING (problem_id)
JOIN (SELECT problem_id, min(position) AS position FROM predictions GROUP BY problem_id) USING (problem_id)
WHERE wrong > 0
ORDER BY wrong / versions DESC, confidence DESC, position;
