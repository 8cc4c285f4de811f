-- Each paragraph is a case: queries that must give Spark's rows, or Spark's error. Its comments say
-- which settings apply (set), which nodes must and must not run (runs, lacks), which error is due
-- (error), and what EXPLAIN must give as a reason (because). EdgeTables describes t, u and e.

-- case: filters
-- runs: LongbowFilter
-- lacks: Filter
select * from t where k between 10 and 40 and (b or s like 'a%') and not (g <=> 1);
select id from t where d > 100 or f = 0.0 or d = double('NaN');
select id from t where (c in ('a', 'é', null)) is null or s like '%a_c%' or s like '%3';
select id from t where k in (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12) or m not in (0, 9999999.99);
select id from t where year(day) = 1997 or upper(substring(s, 2, 3)) = 'B1' or rec.a = 2;
select id from t where k > (select avg(k) from u) and g < (select max(g) from u)

-- case: explode
-- runs: LongbowExplode
-- lacks: Generate
select id, e from t lateral view explode(arr) as e order by id, e;
select id, s, rec, p, e from t lateral view outer posexplode(arr) as p, e order by id, p;
select id, p, a, v from t lateral view outer posexplode(kv) as p, a, v order by id, p;
select e.s, count(*), max(hash(e)) from t lateral view explode(array(rec, null, rec)) as e group by e.s;
select c, count(*), max(e) from u lateral view explode(split(repeat(repeat(if(id = 7, 'a,', ''), 200), 200), ',')) as e group by c;
select count(*), count(e), count(id) from t lateral view outer explode(filter(arr, x -> x > 99)) as e;
select count(*), sum(n) from u lateral view explode(array(arr, arr)) as e lateral view explode(e) as n;
select count(distinct hash(big, e)) from (select repeat(repeat(s, 99), 99) big, arr from u where id < 60) lateral view explode(sequence(1, 99)) as e

-- case: long computed arrays stay with Spark
-- because: a computed array or map that may be very long
select sum(e) from u lateral view explode(sequence(1, k)) as e;
select sum(e) from t lateral view explode(sequence(1, 999)) as e

-- case: large values are not copied for each row of a batch
-- runs: LongbowAggregate
select count(*) from t where array_contains((select collect_list(id) from range(300000)), bigint(g + 2));
select count(e.body), count(*) from (select if(id = 0, array(named_struct('body', repeat(repeat(string(id + 1000), 256), 256))), array()) a from t order by id) lateral view outer explode(a) as e

-- case: a null position fails in Spark's generated code
-- error: INVALID_ARRAY_INDEX
select max(array(1, 2)[abs(k) % 2]) from t

-- case: other generators stay with Spark
-- because: the generator inline
select count(*) from (select inline(array(rec)) from t)

-- case: a conjunct guards those after it
-- runs: LongbowFilter
select id from t where g <> 0 and k / g > 100;
select id from t where case when g = 0 then false else k % g = 1 end

-- case: division by zero
-- error: DIVIDE_BY_ZERO
select count(*) from t where k / g > 1;
select sum(m / g) from t;
select max(r) from (select k / g r, row_number() over (partition by b order by id) n from t) where n = 1 and r > 0

-- case: overflow
-- error: ARITHMETIC_OVERFLOW
select max(i + k) from t;
select sum(l) from t where l > 0;
select g, sum(l) from t where l > 0 group by g

-- case: a cast that overflows
-- error: CAST_OVERFLOW
select max(cast(l as int)) from t

-- case: errors are nulls and wrap-arounds without ANSI
-- set: spark.sql.ansi.enabled=false
-- runs: LongbowAggregate
select g, sum(l), sum(i + k), max(cast(l as int)), sum(m / g), min(i % g), max(y * y), sum(w * w) from t group by g

-- case: a limit stops Spark before the row that fails
-- runs: CollectLimit
-- because: under a limit
select id from t where 10 / (id - 3000) < 0 limit 5

-- case: a projection is not evaluated for rows that a join drops
-- runs: LongbowBroadcastJoin
select sum(q) from (select g, k / g q from t) a join (select id from u where id between 1 and 3) b on a.g = b.id

-- case: aggregates
-- runs: LongbowAggregate, LongbowExchange
-- lacks: HashAggregate, SortAggregate, Exchange
select count(*), count(s), count(i, l), sum(k), sum(d), sum(m), sum(w), avg(k), avg(m), avg(w), min(s), max(d), min(w), max(b) from t where id <> 7;
select g, b, sum(i), avg(f), min(x), max(ts), stddev(k), var_pop(m), max_by(s, id), min_by(arr, id) from t group by g, b;
select d, c, count(*) from t group by d, c;
select s, w, day, sum(y) filter (where b), count(*) filter (where k > 400) from t group by all;
select g, count(distinct s), sum(distinct k), max(i) from t group by g;
select g, c, count(*), grouping_id() from t group by rollup (g, c);
select distinct f, x from t;
select id, first(s), last(l, true), first(rec) filter (where b) from t group by id;
select k + g, sum(m * (1 - m / 10000000)) / count(*) from t group by k + g having count(*) > 12

-- case: aggregates of nothing
-- runs: LongbowAggregate
select count(*), sum(k), sum(w), avg(m), min(s), stddev(d), first(i) from e

-- case: half an aggregate may be Spark's
-- set: spark.sql.adaptive.enabled=false
-- runs: LongbowAggregate, HashAggregate
select g, sum(m) / count(*), avg(w) from t group by g limit 100

-- case: a function that Spark's interpreter computes otherwise than its generated code
-- runs: LongbowAggregate
select hash(make_interval(0, max(g))), max(hash(make_interval(0, g))) from u

-- case: a repeated division waits for the condition that guards it
-- set: spark.sql.subexpressionElimination.filterExec.enabled=false
-- runs: LongbowAggregate
select sum(g - g) <> 0 and 10 / sum(g - g) > 1 and 10 / sum(g - g) < 5 from u;
select count(*) from u where string(g <> 0 and 10 / g > 1 and 10 / g < 5) = 'true'

-- case: a projection that feeds rows stays with Spark
-- because: Project (it feeds rows)
select id + 1 from t

-- case: bitwise aggregates
-- runs: LongbowAggregate
-- lacks: HashAggregate
select k, bit_and(y), bit_or(g), bit_xor(i), bit_xor(l) filter (where b), bit_or(distinct y) from t group by k;
select bit_and(l), bit_or(y), bit_xor(xxhash64(s, arr)) from t;
select bit_and(l), bit_or(y), bit_xor(g) from e

-- case: running totals of decimals
-- runs: LongbowWindow
-- lacks: Window
select id, sum(m) over w, count(m) over w, sum(m) over w + 1, rank() over w from t window w as (partition by g order by k);
select id, sum(n) over (order by id rows unbounded preceding), sum(n) over (partition by k) from (select id, k, cast(l / 10 as decimal(18, 0)) n from t)

-- case: aggregates left to Spark
-- because: the aggregate collect_set
select g, size(collect_set(k)) from t group by g

-- case: collated keys are left to Spark
-- because: a key of type string collate UTF8_LCASE
select count(*) from t group by cast(c as string collate UTF8_LCASE)

-- case: broadcast joins
-- runs: LongbowBroadcastJoin
-- lacks: BroadcastHashJoin
select /*+ broadcast(u) */ t.id, u.* from t join u on t.k = u.k where t.id < 900;
select /*+ broadcast(u) */ t.id, u.s from t left join u on t.s = u.s and t.g = u.g and t.i < u.i;
select /*+ broadcast(u) */ t.id, u.id from u right join t on t.k + 1 = u.id;
select /*+ broadcast(u) */ count(*), sum(u.id) from t join u on t.d = u.d;
select /*+ broadcast(u) */ count(*), sum(u.id) from t join u on t.w <=> u.w and t.day = u.day;
select id from t where exists (select 1 from u where u.k = t.k and u.c <> t.c);
select id from t where not exists (select 1 from u where u.l = t.l);
select id from t where g = 1 or k in (select k from u where b);
select v.c, w.g, sum(t.k) from t, u v, u w where t.k = v.id and t.g = w.id and w.id < 2 and v.b group by all

-- case: joins over Spark's broadcast
-- set: spark.longbow.localBuild.enabled=false
-- runs: LongbowBroadcastJoin, BroadcastExchange
select /*+ broadcast(u) */ t.id, u.* from t join u on t.k = u.k where t.id < 900;
select /*+ broadcast(u) */ t.id, u.id from t left join u on t.g = u.g and t.k = u.k;
select /*+ broadcast(u) */ t.id, u.id from t join u on t.s = u.s and t.k = u.k;
select id from t where k not in (select id from u)

-- case: NOT IN with a null, and with nothing
select id from t where k not in (select k from u);
select id from t where k not in (select k from e)

-- case: shuffled joins
-- set: spark.sql.autoBroadcastJoinThreshold=-1
-- runs: LongbowShuffledJoin, LongbowExchange
-- lacks: SortMergeJoin, ShuffledHashJoin
select t.id, u.* from t join u on t.k = u.k where t.id < 900;
select t.id, u.id from t left join u on t.s = u.s and t.i < u.i and t.g = u.g;
select t.id, u.id from u left join t on t.k + 1 = u.id and t.b;
select a.id, b.id from t a full join t b on a.k = b.id and a.g < b.g;
select count(*), count(t.id), sum(u.id) from t full join u on t.b = u.b and t.k = u.k + t.g;
select id from u where exists (select 1 from t where u.k = t.k and u.c <> t.c);
select id from u where not exists (select 1 from t where u.l = t.l);
select id from t where not exists (select 1 from u where u.k = t.k);
select id from u where g = 1 or k in (select k from t where b and g = 2);
select /*+ shuffle_hash(u) */ count(*) from t join u on t.f = u.f

-- case: a side that Spark shuffled meets a side that we shuffled
-- set: spark.sql.autoBroadcastJoinThreshold=-1
-- runs: LongbowShuffledJoin, LongbowExchange, Exchange
select count(*), sum(r.id) from t a join (select *, stack(1, 1) one from u) r on a.s = r.s and a.w = r.w and a.f = r.f;
select count(*), sum(r.id) from t a join (select *, stack(1, 1) one from u) r on a.c = r.c and a.m = r.m and a.d = r.d and a.b = r.b;
select count(*), sum(r.id) from t a join (select *, stack(1, 1) one from u) r on a.l = r.l and a.x = r.x and a.day = r.day and a.g = r.g

-- case: an ordering that a join or an aggregate promised is restored
-- set: spark.sql.autoBroadcastJoinThreshold=-1, spark.sql.adaptive.coalescePartitions.enabled=false
-- runs: LongbowSort
select t.k from t join u on t.k = u.id sort by t.k;
select k, max(s) from t group by k sort by k;
select t.k, count(*) over (partition by t.k) from t join u on t.k = u.id

-- case: a union keeps the partitioning that it promised
select k, sum(n) from (select k, count(*) n from t group by k union all select k, count(*) from u group by k) group by k

-- case: a union passes batches on
-- runs: LongbowAggregate, Union
-- lacks: HashAggregate
select s, count(*) from (select s from t where b union all select c from u) group by s

-- case: sorts
-- runs: LongbowSort
-- lacks: Sort
select * from t order by s desc nulls first, id;
select id, d from t order by d, f desc, id;
select id from t order by w desc, c nulls last, l, id;
select id from t order by b, x desc, k + g, ts desc, id desc;
select c, count(*) n from t group by c order by n desc, c

-- case: order by with a limit
-- runs: LongbowTopN
select * from t order by d desc, s, id limit 17;
select id from t order by k % 7, id desc limit 5 offset 3

-- case: top-N per group
-- runs: LongbowTopN, LongbowWindow
-- lacks: Window, WindowGroupLimit, Sort
select * from (select *, row_number() over (partition by k order by d desc, id) n from t) where n <= 3;
select id, n from (select id, rank() over (partition by c, g order by f) n from t) where n <= 5;
select id, n from (select id, dense_rank() over (partition by b order by s desc, g) n from t) where n < 9;
select id, n from (select id, rank() over (order by w) n from t) where n = 1;
select id from (select id, row_number() over (partition by id % 11000 order by ts desc, id) n from t) where n = 1

-- case: the first row of each group needs no sort
-- set: spark.sql.adaptive.enabled=true
-- runs: LongbowTopN, LongbowWindow
-- lacks: Window, WindowGroupLimit, Sort, LongbowSort
select * from (select *, row_number() over (partition by k, c order by d desc, id) n from t) where n = 1;
select * from (select *, row_number() over (partition by s || id % 4000 order by ts, id) n from t) where n <= 1;
select id, n, r from (select id, row_number() over x n, rank() over x r from t window x as (partition by f order by id)) where n = 1

-- case: first rows keep an order that is asked for
-- runs: LongbowTopN, LongbowWindow, LongbowSort
select k, id from (select k, id, row_number() over (partition by k order by id) n from t) where n = 1 order by k

-- case: extreme longs pass through a shuffle
-- set: spark.sql.adaptive.enabled=true
-- runs: LongbowExchange
select /*+ repartition(7, g) */ g, l, l div 2, l div 256, id * 4611686018427L, -id from t

-- case: ranks without a limit
-- runs: LongbowWindow, LongbowSort
select id, rank() over x, dense_rank() over x from t window x as (partition by g order by d, c)

-- case: windows that aggregate from the start of their partition
-- runs: LongbowWindow
-- lacks: Window
select id, sum(k) over x, count(s) over x, avg(m) over x, max(ts) over x, rank() over x from t window x as (partition by g order by d, c);
select id, arr, sum(w) over x, min(m) over x, stddev(k) over x, count(*) over x from t window x as (partition by b);
select id, min(day) over x, last(w) over x, sum(m) over x, row_number() over x, sum(y) over (partition by k order by id) from t window x as (partition by k order by id rows unbounded preceding);
select id, rec, kv, sum(cast(y as decimal(5, 1))) over x, avg(cast(y as decimal(5, 1))) over x, max(day) over () from t window x as (order by b);
select count(*), max(n) from (select sum(k) over (partition by g) n from e);
select * from (select id, row_number() over x n, sum(k) over x total from t window x as (partition by k order by id rows unbounded preceding)) where n = 1

-- case: a running sum overflows
-- error: ARITHMETIC_OVERFLOW
select sum(l) over (order by id) from t where l > 0

-- case: other windows run on our sort
-- runs: Window, LongbowSort
-- because: the window function lag
select id, lag(k) over (partition by g order by id) from t

-- case: so do windows that repeat a string
-- runs: Window, LongbowSort
-- because: the window function max
select id, max(s) over (partition by g) from t

-- case: sliding windows run on our sort
-- runs: Window, LongbowSort
-- because: a sliding window frame
select id, sum(k) over (partition by g order by id rows 2 preceding) from t

-- case: seeded random numbers see Spark's own row order
-- lacks: LongbowAggregate
-- because: rand() depends on the order
select k, rand(1) from (select k, count(*) from t group by k)

-- case: an exchange is reused
-- set: spark.sql.autoBroadcastJoinThreshold=-1
-- runs: ReusedExchange
with a as (select k, sum(m) v from t where k > 0 group by k) select x.k, x.v + y.v from a x join a y on x.k = y.k

-- case: functions see the nulls inside arrays
-- runs: LongbowFilter
select id from t where exists(arr, e -> e is null);
select max(hash(arr)), sum(size(array_compact(arr))), sum(aggregate(arr, 0, (a, e) -> a + e)) from t where b

-- case: a join of inputs that differ in their number of partitions, under a small join
-- runs: LongbowBroadcastJoin, LongbowShuffledJoin
select /*+ merge(y), broadcast(d) */ count(*) from (select /*+ repartition(5, g) */ id, g from t) x join t y using (id) join u d using (id)

-- case: a column that can fail is computed only where Spark uses it
-- runs: LongbowBroadcastJoin
select case when g <> 0 then r end from (select id, g, k / g r from t) x join u using (id, g);
select if(g <> 0, r, null) from (select id, g, named_struct('q', string(k / g)) r from t) x join u using (id, g)

-- case: null checks and conjuncts come in Spark's order
-- runs: LongbowFilter
select id from t where cast(s as int) is not null and s rlike '^[0-9]+$';
select * from (select id, g, k / g r from t) where r is not null and g <> 0;
select g, max(nullif(g, 0)) n, sum(k) / sum(g) r from t where id >= 0 group by g having n > -9 and r > 0

-- case: a divisor is evaluated even where the dividend is null
-- error: CAST_INVALID_INPUT
select sum(if(id < 0, k, null) / cast(s as int)) from t

-- case: rows that Spark cannot turn into batches keep their join
-- runs: SortMergeJoin
select /*+ merge(y) */ t.id, y.v from t join (select int(id) id, string(id) collate utf8_lcase v from range(4)) y using (id);
select /*+ merge(y) */ u.id, y.v from u left join (select int(id) id, array(null) v from range(4) distribute by v) y using (id)

-- case: a union of joins that have one side in rows
-- runs: LongbowShuffledJoin
select /*+ merge(y) */ id, v from t join (select int(id) id, id v from range(4)) y using (id) union all
select /*+ merge(y) */ id, v from t join (select int(id) id, id v from range(5)) y using (id)

-- case: a limit over rows that are in order already stops Spark early
-- set: spark.sql.adaptive.coalescePartitions.enabled=false
select id, r from (select /*+ merge(u) */ t.id, nvl(t.k, 1) / if(nvl(u.k, 0) >= 0 and u.id = 600, 0, -1) r from t join u on t.id = u.id) where r <= 0 or r is null order by id limit 1

-- case: an exchange above an aggregate that is written twice is reused
-- set: spark.sql.autoBroadcastJoinThreshold=-1
-- runs: ReusedExchange
select count(*) from (select sum(k) + 1 v from t group by g) x join (select sum(k) + 1 v from t group by g) y using (v)

-- case: aggregates that differ only in their results are not taken for one
-- set: spark.sql.autoBroadcastJoinThreshold=-1
-- runs: LongbowShuffledJoin
select count(*) from (select max(k) - min(k) v from t group by g) x join (select min(k) - max(k) v from t group by g) y using (v)
