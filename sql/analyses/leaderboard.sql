-- Every version's accuracy with its 95% interval, ranked within its snapshot. The newest snapshot comes first.
-- A rollback holds the same file as an earlier snapshot, so the two share one ranking, under the later date.
WITH files AS (
    SELECT DISTINCT
        unnest(versions) AS version, content, max(as_of) OVER (PARTITION BY task, collection, content) AS snapshot_at
    FROM snapshots
), scores AS (
    SELECT
        version,
        count(is_correct) AS labelled,
        count(*) FILTER (is_correct) AS correct,
        avg(is_correct::INTEGER) AS accuracy,
        avg((lm_answer = label)::INTEGER) AS lm_accuracy
    FROM all_predictions
    GROUP BY version
)
SELECT
    collection,
    CASE WHEN accuracy IS NOT NULL THEN
        rank() OVER (PARTITION BY task, collection, content ORDER BY accuracy DESC)
    END AS rank,
    experiment,
    version,
    labelled,
    accuracy,
    wilson(correct, labelled, -1) AS low,
    wilson(correct, labelled, 1) AS high,
    lm_accuracy,
    snapshot_at AS as_of
FROM versions JOIN files USING (version) JOIN scores USING (version)
ORDER BY collection, task, snapshot_at DESC, content, rank, age;
