-- For each tenth of confidence, how often the answers are right.
SELECT
    least(9, floor(confidence * 10)) / 10 AS bin,
    count(*) AS problems,
    avg(confidence) AS confidence,
    avg(is_correct::INTEGER) AS accuracy,
    wilson(count(*) FILTER (is_correct), count(*), -1) AS low,
    wilson(count(*) FILTER (is_correct), count(*), 1) AS high
FROM predictions
WHERE is_correct IS NOT NULL
GROUP BY bin
ORDER BY bin;
