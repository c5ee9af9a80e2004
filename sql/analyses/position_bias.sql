-- For each place in the list of candidates: how often it is chosen, how often it is the label, and the accuracy then.
WITH places AS (SELECT unnest(range(max(len(candidates)))) AS candidate FROM problems)
SELECT
    candidate,
    count(*) FILTER (answer = candidate) AS chosen,
    chosen / count(*) AS chosen_share,
    count(*) FILTER (label = candidate) AS labelled,
    labelled / nullif(count(label), 0) AS labelled_share,
    avg(is_correct::INTEGER) FILTER (label = candidate) AS accuracy
FROM places CROSS JOIN predictions
GROUP BY candidate
ORDER BY candidate;
