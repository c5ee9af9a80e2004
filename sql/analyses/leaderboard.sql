-- Every version's accuracy with its 95% interval, the best of each collection first.
SELECT
    collection,
    CASE WHEN accuracy IS NOT NULL THEN rank() OVER (PARTITION BY task, collection ORDER BY accuracy DESC) END AS rank,
    experiment,
    version,
    labelled,
    accuracy,
    wilson(correct, labelled, -1) AS low,
    wilson(correct, labelled, 1) AS high,
    lm_accuracy
FROM versions JOIN (
    SELECT
        version,
        count(is_correct) AS labelled,
        count(*) FILTER (is_correct) AS correct,
        avg(is_correct::INTEGER) AS accuracy,
        avg((lm_answer = label)::INTEGER) AS lm_accuracy
    FROM all_predictions
    GROUP BY version
) USING (version)
ORDER BY collection, task, rank, age;
