-- For every version, the share of its groups of twins that are wholly right.
-- A problem with no twin is a group of its own, and a group that lacks a label does not count.
WITH judged AS (
    SELECT version, bool_and(is_correct) AS is_right
    FROM all_predictions
    GROUP BY version, group_id
    HAVING count(is_correct) = count(*)
)
SELECT
    collection,
    experiment,
    version,
    count(*) AS groups,
    count(*) FILTER (is_right) AS correct,
    correct / groups AS accuracy,
    wilson(correct, groups, -1) AS low,
    wilson(correct, groups, 1) AS high
FROM judged JOIN versions USING (version)
GROUP BY collection, experiment, version, age
ORDER BY collection, accuracy DESC, age;
