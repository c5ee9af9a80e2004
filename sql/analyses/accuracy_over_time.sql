-- Each experiment's accuracy as its collection changed, and the change from its version before.
SELECT
    collection,
    experiment,
    as_of,
    version,
    problems,
    accuracy,
    accuracy - lag(accuracy) OVER (PARTITION BY task, collection, experiment ORDER BY as_of, age DESC) AS change
FROM versions JOIN (
    SELECT version, avg(is_correct::INTEGER) AS accuracy FROM all_predictions GROUP BY version
) USING (version)
ORDER BY collection, task, experiment, as_of, age DESC;
