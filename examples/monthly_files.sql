-- Writes one Arrow file for each month and shop, then reads only the file that a query needs.
--
--   bin/longbow sql --conf dir=/tmp/monthly -f examples/monthly_files.sql

CREATE TABLE monthly_sales USING longbow
OPTIONS (path '${dir}', pattern 'sales_@{month}_{shop}.arrow')
AS SELECT id % 101 AS product, id % 101 * 10 + id % 7 AS cents,
          202501 + id % 12 AS month, elt(int(id % 5) + 1, 'north', 'south', 'east', 'west', 'web') AS shop
FROM range(600000);

-- The files do not hold month and shop: both come from the file's name.
CREATE TEMPORARY VIEW march_on_the_web AS
SELECT product, sum(cents) AS cents FROM monthly_sales WHERE month = 202503 AND shop = 'web'
GROUP BY product ORDER BY cents DESC LIMIT 3;

EXPLAIN SELECT * FROM march_on_the_web;

SELECT * FROM march_on_the_web;
