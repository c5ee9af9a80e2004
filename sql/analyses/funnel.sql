-- How many problems get through each step of the hunt for knowledge.
WITH steps (place, step, metric) AS (
    VALUES
        (1, 'queries', 'funnel_queries'),
        (2, 'snippets', 'funnel_snippets'),
        (3, 'screened', 'funnel_screened'),
        (4, 'knowledge', 'funnel_knowledge'),
        (5, 'alignments', 'funnel_alignments'),
        (6, 'evidence', 'funnel_evidence'),
        (7, 'facts', 'funnel_facts'),
        (8, 'votes', 'knowledge_votes')
)
SELECT step, count AS problems, value AS share
FROM steps JOIN metrics USING (metric)
ORDER BY place;
