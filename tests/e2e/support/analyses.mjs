// Ordinary queries over examples/shop, each with the chart that an analyst would draw of it.
// `chosen` is part of the recommendation; `shows` and `hides` match the picture's texts, joined by "|".
const month = "date_trunc('month', day)::DATE";
const noise = (of) => `(hash(${of}) % 100)::INT`;
const visits = `(SELECT DISTINCT customer_id, date_trunc('month', day) AS visit, min(visit) OVER (PARTITION BY customer_id) AS kohorte,
  date_diff('month', kohorte, visit) AS alter_ FROM sales JOIN orders USING (order_id, day))`;
const retention = `SELECT (DATE '2024-01-01' + INTERVAL (c) MONTH) AS kohorte, a AS abstand, 0.8 ** a - (a > 0)::INT * c / 200 AS anteil
  FROM range(12) t(c), range(12) u(a) WHERE c + a < 12`;
const bar = (x, y) => ({ mark: 'bar', encoding: { x: { field: x }, y: { field: y }, color: { field: 'region' } } });

export const analyses = {
  'a rank is not drawn': {
    sql: 'SELECT rank() OVER (ORDER BY sum(amount) DESC) AS platz, product, sum(amount) AS umsatz FROM sales GROUP BY product ORDER BY 1 LIMIT 10',
    chosen: { mark: 'bar', x: 'product', panels: [['umsatz']] },
    hides: /platz/,
  },
  'nor is a rank within groups': {
    sql: 'SELECT region, product, rank() OVER (PARTITION BY region ORDER BY sum(amount) DESC) AS r, sum(amount) AS v FROM sales GROUP BY 1, 2 QUALIFY r <= 2 ORDER BY 1, 3',
    chosen: { mark: 'bar', panels: [['v']] },
    shows: /East · Olive tree/,
  },
  'a top 50 with two measures keeps its names': {
    sql: `SELECT 'Customer ' || i AS kunde, 3 + ${noise('i')} AS n, 90000 // i AS v FROM range(1, 51) t(i) ORDER BY v DESC`,
    chosen: { mark: 'bar', x: 'kunde', panels: [['v'], ['n']] },
    shows: /Customer 1\|Customer 2\|.*Customer 50/,
  },
  'a longer ranking is cut, and says so': {
    sql: 'SELECT customer_id, count(*) AS orders, sum(amount) AS spent FROM orders GROUP BY 1 ORDER BY 3 DESC',
    chosen: { mark: 'bar', panels: [['spent'], ['orders']] },
    shows: /Top 25 of \d+ by spent/,
  },
  'ranked years are bars in their rank': {
    sql: 'FROM (VALUES (2004, 91), (1998, 80), (2011, 77), (1975, 60), (2005, 58)) t(jahr, anzahl)',
    chosen: { mark: 'bar', x: 'jahr' },
    shows: /2004\|1998\|2011\|1975\|2005/,
  },
  'so are the best days': {
    sql: 'SELECT day::TIMESTAMP AS d, sum(amount) AS v FROM sales GROUP BY 1 ORDER BY 2 DESC LIMIT 7',
    chosen: { mark: 'bar', x: 'd' },
    hides: /00:00/,
  },
  'years in any language are a line': {
    sql: `SELECT 2000 + i AS année, (20 + i + ${noise('i')} / 20) * 1e9 AS pib FROM range(20) t(i)`,
    chosen: { mark: 'line', x: 'année' },
    shows: /2010.*20B/,
    hides: /000,000|2,0\d\d/,
  },
  'a discrete number is a category': {
    sql: 'FROM (VALUES (4, 29.3), (3, 20.5), (5, 27.4), (8, 15.0), (6, 20.0)) t(zylinder, mpg)',
    chosen: { mark: 'bar', x: 'zylinder' },
    shows: /3\|4\|5\|6\|8/,
  },
  'also beside a series': {
    sql: 'SELECT quantity, segment, count(*) AS n FROM sales GROUP BY ALL ORDER BY ALL',
    chosen: { x: 'quantity', series: 'segment', y: ['n'] },
  },
  'buckets are upright bars': {
    sql: 'SELECT floor(amount / 25) * 25 AS bucket, count(*) AS n FROM orders GROUP BY 1 ORDER BY 1',
    chosen: { mark: 'bar', x: 'bucket' },
  },
  'ISO weeks run in time': {
    sql: `SELECT strftime(DATE '2014-01-06' + 7 * i::INT, '%G-W%V') AS w, 100 + i + ${noise('i')} / 5 AS v FROM range(90) t(i) ORDER BY hash(i)`,
    chosen: { mark: 'line', x: 'w' },
    shows: /^2014-W02\|.*2015-W/,
  },
  'so do quarters with the year last': {
    sql: `SELECT 'T' || (i % 4 + 1) || ' ' || (2005 + i // 4) AS t, 100 + 3 * i + ${noise('i')} / 5 AS v FROM range(70) t(i) ORDER BY 1`,
    chosen: { mark: 'line', x: 't' },
    shows: /^T1 2005\|/,
  },
  'and months written as numbers': {
    sql: `SELECT (2023 + i // 12) * 100 + i % 12 + 1 AS p, ${noise('i')} AS v FROM range(18) t(i)`,
    chosen: { mark: 'line', x: 'p' },
    shows: /^202301\|/,
  },
  'weekdays are bars in the week’s order': {
    sql: 'SELECT dayname(day) AS d, count(*) AS n FROM sales GROUP BY 1 ORDER BY 1',
    chosen: { mark: 'bar', x: 'd' },
    shows: /Monday\|Tuesday\|Wednesday/,
  },
  'fourteen series get a plot each': {
    sql: `SELECT DATE '2020-01-01' + INTERVAL (m) MONTH AS m, 'Branch ' || s AS s, s * (50 + m) + ${noise('m * 14 + s')} AS v FROM range(60) t(m), range(1, 15) u(s)`,
    chosen: { mark: 'line', series: 's' },
    shows: /Branch 14\|.*Branch 1\b/,
  },
  'of forty series the largest are drawn': {
    sql: "SELECT 2010 + y AS y, 'S' || chr(65 + s::INT % 26) || s AS s, s * (5 + y) AS v FROM range(10) t(y), range(40) u(s)",
    chosen: { mark: 'line', x: 'y', series: 's' },
    shows: /largest 12 of 40/,
  },
  'a measure of another scale gets a panel': {
    sql: `SELECT ${month} AS m, sum(amount) AS revenue, count(*) AS orders FROM sales GROUP BY 1 ORDER BY 1`,
    chosen: { mark: 'line', y: ['revenue'], panels: [['revenue'], ['orders']] },
    hides: /Not drawn/,
  },
  'also beside two that share one': {
    sql: 'SELECT region, sum(amount) AS now, sum(amount) FILTER (quantity > 1) AS before, now / before - 1 AS growth FROM sales GROUP BY 1 ORDER BY 2 DESC',
    chosen: { mark: 'bar', panels: [['now', 'before'], ['growth']] },
  },
  'and with series': {
    sql: `SELECT ${month} AS m, region, sum(amount) AS revenue, count(*) AS orders FROM sales GROUP BY ALL ORDER BY ALL`,
    chosen: { mark: 'line', series: 'region', panels: [['revenue'], ['orders']] },
  },
  'a long cohort table is a heat map': {
    sql: retention,
    chosen: { mark: 'heatmap', x: 'abstand', series: 'kohorte' },
    shows: /100%.*2024-01\|2024-02/,
  },
  'so is a pivoted one': {
    sql: `PIVOT (${retention}) ON abstand IN (0, 1, 10, 11, 2, 3, 4, 5, 6, 7, 8, 9) USING first(anteil) ORDER BY 1`,
    chosen: { mark: 'heatmap', x: 'kohorte' },
    shows: /0\|1\|2\|3\|/,
  },
  'and one with holes': {
    sql: `SELECT kohorte, alter_, count(*) AS n FROM ${visits} GROUP BY ALL`,
    chosen: { mark: 'heatmap', x: 'alter_', series: 'kohorte' },
  },
  'weekdays by hours are a heat map': {
    sql: `SELECT dayname(DATE '2024-01-01' + d::INT) AS tag, h AS stunde, ${noise('d * 24 + h')} + h * 9 AS n FROM range(7) t(d), range(24) u(h)`,
    chosen: { mark: 'heatmap', x: 'stunde', series: 'tag' },
  },
  'years are series along the months': {
    sql: `SELECT y AS año, m AS mes, (y - 2020) * 90 + ${noise('y * 12 + m')} AS v FROM range(2022, 2025) t(y), range(1, 13) u(m)`,
    chosen: { mark: 'line', x: 'mes', series: 'año' },
  },
  'two categories are grouped bars': {
    sql: 'SELECT region, segment, avg(amount) AS v FROM sales GROUP BY ALL ORDER BY ALL',
    chosen: { mark: 'bar', x: 'region', series: 'segment' },
  },
  'or a heat map, with the longer list down the side': {
    sql: 'SELECT product, region, sum(amount) AS v FROM sales GROUP BY ALL ORDER BY ALL',
    chosen: { mark: 'heatmap', x: 'region', series: 'product' },
  },
  'long decimals are numbers': {
    sql: 'SELECT region, (sum(amount) * 123456789012.345)::DECIMAL(38, 5) AS v FROM sales GROUP BY 1 ORDER BY 2 DESC',
    chosen: { mark: 'bar', x: 'region' },
    shows: /\dT\|/,
  },
  'raw pairs of numbers are a scatter plot': {
    sql: 'SELECT quantity, amount FROM sales',
    chosen: { mark: 'scatter' },
  },
  'a running total has its own panel': {
    sql: 'SELECT day, sum(amount) AS v, sum(v) OVER (ORDER BY day) AS so_far FROM sales GROUP BY 1 ORDER BY 1',
    chosen: { mark: 'line', panels: [['v'], ['so_far']] },
  },
  'averages stand side by side': {
    sql: `SELECT ${month} AS m, region, round(avg(amount), 2) AS schnitt FROM sales GROUP BY ALL ORDER BY ALL`,
    spec: bar('m', 'schnitt'),
    stacked: false,
  },
  'sums are stacked': {
    sql: `SELECT ${month} AS m, region, sum(amount) AS umsatz FROM sales GROUP BY ALL ORDER BY ALL`,
    spec: bar('m', 'umsatz'),
    stacked: true,
  },
  'areas of averages overlap': {
    sql: `SELECT ${month} AS m, region, avg(amount) AS v FROM sales GROUP BY ALL ORDER BY ALL`,
    spec: { ...bar('m', 'v'), mark: 'area' },
    stacked: false,
  },
  'a rank is dropped beside a customer’s number too': {
    sql: 'SELECT row_number() OVER (ORDER BY sum(amount) DESC) AS nr, customer_id * 7 AS kunde, sum(amount) AS v FROM orders GROUP BY customer_id ORDER BY 1 LIMIT 10',
    chosen: { mark: 'bar', x: 'kunde', panels: [['v']] },
  },
  'a long ranking of numbers is no line': {
    sql: 'SELECT customer_id AS kunde, sum(amount) AS v FROM orders GROUP BY 1 ORDER BY 2 DESC',
    chosen: { mark: 'bar', x: 'kunde' },
    shows: /Top 25/,
  },
  'a small count is no rank': {
    sql: "FROM (VALUES ('a', 3, 90.5), ('b', 2, 70.5), ('c', 1, 20.5)) t(k, n, v)",
    chosen: { panels: [['n'], ['v']] },
  },
  'changes go both ways': {
    sql: `SELECT ${month} AS m, sum(amount) AS v, v / lag(v) OVER (ORDER BY m) - 1 AS change FROM sales GROUP BY 1 ORDER BY 1`,
    chosen: { mark: 'line', panels: [['v'], ['change']] },
  },
  'a grid of changes has two hues': {
    sql: 'SELECT product, region, avg(amount) - avg(avg(amount)) OVER (PARTITION BY product) AS gap FROM sales GROUP BY 1, 2 ORDER BY 1, 2',
    chosen: { mark: 'heatmap' },
  },
  'months pivoted into columns are a heat map': {
    sql: "PIVOT (SELECT product, strftime(day, '%Y-%m') AS m, amount FROM sales) ON m USING sum(amount) ORDER BY 1",
    chosen: { mark: 'heatmap', x: 'product' },
  },
  'products pivoted into columns get a plot each': {
    sql: `PIVOT (SELECT ${month} AS m, product FROM sales) ON product USING count(*) ORDER BY 1`,
    chosen: { mark: 'line', x: 'm' },
    hides: /Not drawn/,
  },
  'percentiles over time are lines': {
    sql: `SELECT ${month} AS m, quantile_cont(amount, 0.25) AS p25, median(amount) AS p50, quantile_cont(amount, 0.75) AS p75 FROM sales GROUP BY 1 ORDER BY 1`,
    chosen: { mark: 'line', y: ['p25', 'p50', 'p75'] },
  },
  'year and month in two columns': {
    sql: 'SELECT year(joined) AS y, month(joined) AS m, count(*) AS n FROM customers GROUP BY ALL ORDER BY ALL',
    chosen: { mark: 'line', x: 'm', series: 'y' },
  },
  'month names of another language keep their order': {
    sql: "FROM (VALUES ('April', 5), ('Februar', 9), ('Januar', 2), ('Juni', 7), ('Mai', 3), ('März', 4)) t(monat, n)",
    chosen: { x: 'monat' },
    shows: /Januar\|Februar\|März\|April\|Mai\|Juni/,
  },
  'a missing category is named': {
    sql: "SELECT nullif(region, 'East') AS region, sum(amount) AS v FROM sales GROUP BY 1 ORDER BY 2 DESC",
    chosen: { mark: 'bar', x: 'region' },
    shows: /\|null\|/,
  },
  'a summary of five measures': {
    sql: 'SELECT category, count(*) AS n, sum(amount) AS total, avg(amount) AS mean, min(amount) AS low, max(amount) AS high FROM sales GROUP BY 1 ORDER BY 3 DESC',
    chosen: { mark: 'bar', x: 'category' },
  },
  'quarters by category': {
    sql: "SELECT year(day) || '-Q' || quarter(day) AS q, category, sum(amount) AS v FROM sales GROUP BY ALL ORDER BY 3 DESC",
    chosen: { mark: 'line', x: 'q', series: 'category' },
    shows: /2025-Q1\|2025-Q2\|2025-Q3/,
  },
  'the best product of each month': {
    sql: `SELECT ${month} AS m, product, sum(amount) AS v FROM sales GROUP BY 1, 2 QUALIFY rank() OVER (PARTITION BY m ORDER BY v DESC) <= 2 ORDER BY 1, 3 DESC`,
    chosen: { mark: 'bar' },
    shows: /2025-01 · /,
  },
  'series that start at different times are still lines': {
    sql: `SELECT DATE '2024-01-01' + INTERVAL (m) MONTH AS m, 2020 + s AS model, 10 * s + m AS v FROM range(24) t(m), range(4) u(s) WHERE m >= 6 * s`,
    chosen: { mark: 'line', x: 'm', series: 'model' },
  },
};
