-- Each experiment's accuracy on each snapshot, and the change from the snapshot before.
WITH accuracies AS (SELECT version, avg(is_correct::INTEGER) AS accuracy FROM all_predictions GROUP BY version)
SELECT
    history.collection,
    history.experiment,
    history.as_of,
    history.version,
    problems,
    now.accuracy,
    now.accuracy - was.accuracy AS change
FROM history
JOIN versions USING (version)
JOIN accuracies AS now USING (version)
LEFT JOIN accuracies AS was ON was.version = previous
ORDER BY history.collection, history.task, history.experiment, history.as_of NULLS FIRST, age DESC;
