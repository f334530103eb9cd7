package rewrite_test

import (
	"flag"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/hotleaf/plan/advice/rewrite"
)

// A family is a grammar of statements for one kind of rewrite. ‹a¦b› is either, and a word in capitals after § is one of the parts.
// After ⇐ come the values of the parameters.
type family struct {
	name  string
	kind  rewrite.Kind
	forms []string
	draws int // of each form
}

var (
	seed  = flag.Uint64("seed", 1, "of the random statements")
	scale = flag.Int("scale", 1, "how many times more statements to draw")
)

var parts = map[string]string{
	"P":      `"Back Office"."Player"`,
	"OP":     `‹=¦=¦<¦<=¦>¦>=›`,
	"N":      `‹0¦1¦-1¦2¦-2¦3¦7¦-7›`,
	"DEC":    `‹§N¦§N¦1.5¦-1.5¦2.0¦0.25¦7::numeric¦'3'::numeric¦2::float8¦2.5::float8¦1.5::int¦9007199254740993.0¦9007199254740992::float8¦99999999999999999999›`,
	"ZONE":   `‹UTC¦America/New_York¦America/Havana¦America/Sao_Paulo¦Europe/Berlin¦Australia/Lord_Howe¦Asia/Kolkata¦UTC+3›`,
	"DAY":    `‹2018-03-11¦2018-11-04¦2018-11-04¦2018-11-03¦2018-02-17¦2018-02-18¦2018-10-28¦2018-04-01¦2018-10-07¦2019-01-01¦2020-11-01¦2018-03-01¦2018-10-29›`,
	"FIRST":  `‹2018-04-01¦2020-11-01¦2018-03-01¦2018-01-01¦2019-01-01¦2018-10-01›`,
	"MOMENT": `‹§DAY¦§FIRST¦§FIRST¦§DAY 01:00¦§DAY 02:00:00¦§DAY 01:30¦§FIRST 00:00+00¦§FIRSTT00:00:00-04:00¦§DAY 00:00-05¦§DAY 05:00Z›`,
	"BOUND":  `‹§MOMENT¦§MOMENT::date¦§MOMENT::timestamp¦§MOMENT::timestamptz¦infinity¦-infinity::timestamp›`,
	"NAMED":  `‹CASE WHEN active THEN -score ELSE score END¦CASE WHEN active THEN score END¦(-score)::int¦(SELECT -p.score AS score)¦(marks[1] * -1)¦nullif(score, 1)¦CASE WHEN active THEN -big ELSE big END::numeric›`,
	"TIME":   `‹at¦at¦wall¦day¦(at AT TIME ZONE '§ZONE')¦(wall AT TIME ZONE 'UTC' AT TIME ZONE '§ZONE')¦(wall AT TIME ZONE '§ZONE')›`,
	"DATE":   `‹§TIME::date¦date(§TIME)¦CAST(§TIME AS date)›`,
	"UNIT":   `‹day¦day¦month¦MONTH¦week¦hour¦quarter¦year›`,
	"SPAN":   `interval '‹1 day¦2 hours¦90 minutes¦1 month¦1 week¦1 day 2 hours¦1 year›'`,
	"NULLY":  `‹team¦club¦squad¦"Id"¦p.club¦p."Id" + 1›`,
	"JOIN":   `‹JOIN¦JOIN¦LEFT JOIN¦RIGHT JOIN¦FULL JOIN›`,
	"ARM":    `‹p.score > §N¦t.tier = 1¦p.squad = 3 AND t.name = 't1'¦t.tier IS NULL¦p.club IN (1, 2)¦p."Id" IN (SELECT player FROM goal)¦EXISTS (SELECT FROM goal WHERE player = p.squad)›`,
	"PAIR":   `FROM ‹team t §JOIN §P p¦§P p JOIN team t› ON p.club = t.id ‹¦¦AND p.small > t.tier¦AND tier > 0›‹¦¦ §JOIN goal g ON g.‹team = t.id¦player = p."Id"›› ‹¦¦WHERE active¦WHERE score IS NULL¦WHERE tier < 2›`,
	"DIR":    `‹¦ DESC¦ NULLS FIRST¦ DESC NULLS LAST›`,
	"GROUP":  `‹team¦club¦squad¦team, "Id"¦team, club¦feeling›`,
	"AGG":    `‹count(*)¦count(minute)¦count(DISTINCT minute)¦sum(minute)¦1.2 * avg(minute)¦round(avg(minute), 1)¦max(note)¦coalesce(sum(minute), 0)¦count(*) FILTER (WHERE note = 'own' OR minute = 1)¦max(minute) - min(minute)¦count(*)::text¦bool_or(minute > 2)¦array_agg(minute ORDER BY minute)¦stddev(minute)›`,
	"NUM":    `‹count(*)¦sum(minute)¦avg(minute)¦20 * avg(minute) - 30¦max(minute)¦count(minute) + 1¦sum(minute) / count(*)›`,
	"LINK":   `‹g.team = p.team¦p.squad = g.player¦player = squad¦g.player IS NOT DISTINCT FROM p.club¦g.team = p.club AND minute = small¦g.player = p.price¦g.player = coalesce(squad, 0)¦g.team = p.team AND active¦lower(note) = label¦g.minute = p.ratio¦g.player < p.squad›`,
	"LOCAL":  `‹¦¦ AND note = 'own'¦ AND (minute = 1 OR note = '2')¦ AND minute IS NULL AND note <> '1'¦ AND minute > 99›`,
	"TRUTH":  `‹score §OP §N¦squad = ANY ('{1,2,NULL}')¦club = 1 OR score > 9¦team = 2 AND active¦coalesce(score, 0) = 0¦squad IN (SELECT tier FROM team WHERE coalesce(id > 2, false))¦EXISTS (SELECT FROM goal WHERE player = p.squad AND minute = 1)›`,
	"ONLY":   `‹¦¦WHERE active¦WHERE small = 1¦WHERE team < 4¦WHERE score > 0 OR active¦WHERE squad IN (1, 2) AND score < 9›`,
}

var correlatedAggregates = []string{
	`SELECT ‹*¦p.*¦"Id"›, (SELECT §AGG FROM goal g WHERE §LINK§LOCAL‹¦¦ LIMIT 1›)‹¦ AS n¦::text›‹¦, (SELECT §AGG FROM goal g WHERE g.team = p.team§LOCAL)› FROM §P p §ONLY`,
	`SELECT ‹*¦count(*)¦DISTINCT t.name› FROM ‹team t §JOIN §P p ON p.club = t.id AND score > 9 WHERE¦team t, §P p WHERE p.club = t.id AND¦§P p §JOIN team t ON p.club = t.id AND› ‹score¦tier¦0› §OP (SELECT §NUM FROM goal g WHERE ‹§LINK¦§LINK¦g.team = t.id AND g.minute = p.small›§LOCAL)`,
	`SELECT "Id", ‹s.*¦*› FROM §P p‹, LATERAL¦ CROSS JOIN LATERAL› (SELECT §AGG, count(*) AS n FROM goal g WHERE §LINK§LOCAL) s ‹¦WHERE n = 0›`,
	`SELECT t.id, s.* FROM team t LEFT JOIN §P p ON p.club = t.id AND score > 15 LEFT JOIN LATERAL (SELECT §NUM AS n FROM goal g WHERE §LINK) s ON ‹true¦n > 2›`,
	`SELECT id, (SELECT §AGG AS c FROM goal g WHERE g.team = t.‹id¦tier›§LOCAL GROUP BY g.team) FROM team t`,
	`SELECT t.id, count(*), ‹(SELECT §AGG FROM goal WHERE team = t.tier)¦sum((SELECT §NUM FROM goal g WHERE §LINK))› FROM team t JOIN §P p ON p.club = t.id GROUP BY t.id ‹¦HAVING (SELECT count(*) FROM goal WHERE team = t.id) > 20›`,
	`WITH c AS (SELECT team, player, sum(minute) AS minute FROM goal GROUP BY 1, 2) SELECT * FROM c a WHERE minute §OP (SELECT §NUM FROM c b WHERE b.‹team = a.team¦player = a.player¦minute = a.minute›) ORDER BY 1, 2`,
	`SELECT "Id", (SELECT ‹count(*)¦sum(o.score)¦max(o.score) - p.score¦jsonb_agg(jsonb_build_object('id', o."Id") ORDER BY o."Id")› FROM §P o WHERE o.‹nick = p.nick¦loose = p.loose¦label = p.loose¦label = p.nick¦nick = p.label¦code = p.code¦label = p.code¦price = p.price¦feeling = p.feeling¦tags = p.tags¦big = p.ratio¦doc = p.doc›) FROM §P p`,
	`SELECT id, (SELECT §AGG FROM goal g §JOIN §P p ON p."Id" = g.player ‹AND p.club = t.id¦WHERE p.club = t.id¦AND p.club = t.id WHERE g.team = t.tier›) FROM team t`,
	`WITH RECURSIVE r AS (SELECT 1 AS id, 0::numeric AS n UNION ALL SELECT r.id + 1, (SELECT §NUM FROM goal WHERE team = r.id§LOCAL) FROM r WHERE r.id < 11) SELECT * FROM r`,
	`SELECT * FROM ‹busy¦team t WHERE EXISTS (SELECT FROM §P p WHERE p.club = t.id AND score > (SELECT §NUM FROM goal g WHERE ‹§LINK¦g.team = t.id›))¦roster r WHERE score > (SELECT avg(score) FROM player q WHERE q.squad = r.squad)›`,
	`SELECT DISTINCT (SELECT count(*) FROM goal WHERE team = t.tier) FROM team t ‹UNION ALL SELECT 1¦ORDER BY (SELECT count(*) FROM goal WHERE team = t.tier)¦ORDER BY count¦GROUP BY 1›`,
}

var runningTotals = []string{
	`SELECT ‹*¦team›, (SELECT §AGG FROM goal b WHERE ‹¦b.team = a.team AND ¦b.note IS NOT DISTINCT FROM a.note AND ›‹b.player §OP a.player¦a.minute §OP b.minute¦b.player <= a.team›§LOCAL) FROM goal a ‹¦WHERE minute = 1›`,
	`WITH c AS (SELECT player, sum(minute) AS minute FROM goal GROUP BY 1) SELECT *, (SELECT §NUM FROM c b WHERE b.‹player §OP a.player¦minute §OP a.minute›) FROM ‹c a¦team t LEFT JOIN c a ON a.player = t.tier›`,
}

var families = []family{
	{"casts", rewrite.MakeSargable, []string{
		`SELECT "Id" FROM §P WHERE ‹token::text¦CAST(token AS varchar)› ‹= 'cfcd2084-95d5-65ef-66e7-dff9f98764da'¦= 'CFCD2084-95D5-65EF-66E7-DFF9F98764DA'¦= 'cfcd208495d565ef66e7dff9f98764da'¦= 'x'›`,
		`SELECT "Id" FROM §P WHERE token::text = $1 ⇐‹cfcd2084-95d5-65ef-66e7-dff9f98764da¦CFCD2084-95D5-65EF-66E7-DFF9F98764DA¦nonsense¦NULL›`,
		`SELECT "Id" FROM §P WHERE ‹¦¦NOT ›‹score¦small¦big›::text ‹= '7'¦= '07'¦= '-3'¦= '+3'¦= ' 3'¦IN ('1', '2')¦> '3'¦= '99999'¦= '-0'›`,
		`SELECT "Id" FROM §P WHERE ‹nick::text = 'ann'¦nick = 'Ann'::text¦code::text = 'a'¦code = 'a '::text¦feeling::text ‹=¦>› '‹Fair¦fair›'¦price::text = '1.5'›`,
		`SELECT p."Id", g.minute FROM §P p §JOIN goal g ON g.player::text = p.‹"Id"¦big¦price¦label›::text`,
		`SELECT "Id" FROM §P WHERE ‹doc ->> 'k' = '‹abc¦7¦a''b¦null¦["abc"]›'¦'t1' = ANY (tags)¦2 = ANY (marks)¦NOT 't1' = ANY (tags)›`,
		`SELECT "Id" FROM §P WHERE $1 = ANY (marks) ⇐‹2¦2::int2¦1.5::numeric¦2::float8¦1e30::numeric¦NULL›`,
	}, 14},
	{"numbers", rewrite.MakeSargable, []string{
		`SELECT "Id" FROM §P WHERE ‹score¦big¦small¦score::numeric¦big::float8¦small::bigint¦price::int› ‹§OP §DEC¦BETWEEN §DEC AND §DEC¦IN (§DEC, §DEC)›`,
		`SELECT "Id" FROM §P WHERE ‹score¦score¦price¦ratio¦big¦(score + 3)¦score::numeric› ‹+¦-¦*¦/¦/› ‹§N¦3¦4¦10¦10.0¦0.5¦3.0¦0.1› ‹§OP §N¦§OP §DEC¦BETWEEN -2 AND §N¦IN (0, 2)›`,
		`SELECT "Id" FROM §P WHERE §N §OP ‹§N + score¦3 * score¦5 - score¦score / 4 * 2› ‹¦OR active¦AND active›`,
		`SELECT "Id" FROM §P WHERE ‹score¦small› ‹+¦-› §N §OP $1 ⇐‹§N¦NULL¦-32768¦1.5::numeric¦-2.5::float8¦1e-20::float8¦5000000000::int8›`,
	}, 70},
	{"nulls", rewrite.MakeSargable, []string{
		`SELECT "Id" FROM §P WHERE ‹¦¦¦NOT ›COALESCE(‹score¦team¦price¦ratio›, ‹§N¦§N¦0.5¦squad›) ‹§OP §N¦§OP 0.5¦IN (0, 1)¦BETWEEN -1 AND 2›`,
		`SELECT "Id" FROM §P WHERE coalesce(‹label¦nick¦loose¦code›, '‹x¦X¦¦ann¦a ›') ‹=¦=¦>› '‹x¦X¦¦ANN¦a›'`,
		`SELECT "Id" FROM §P WHERE ‹coalesce(active, ‹true¦false›) = ‹true¦false›¦coalesce(feeling, 'low') §OP '‹low¦Fair›'›`,
		`SELECT id FROM tick WHERE coalesce(at, '‹infinity¦2018-11-04¦2018-11-04 00:00›') §OP ‹'infinity'¦'2018-11-04'¦now()›`,
		`SELECT "Id" FROM §P WHERE ‹¦NOT ›coalesce(active, ‹true¦false¦score > 0›) ‹¦AND team > 2›`,
		`SELECT t.id FROM team t LEFT JOIN §P p ON p.team = t.id WHERE coalesce(p.team, 0) = ‹0¦1›`,
		`SELECT "Id" FROM §P WHERE ‹score IS NOT DISTINCT FROM ‹$1¦3¦NULL›¦coalesce(score, 0) = $1› ⇐‹NULL¦0¦3›`,
	}, 25},
	{"periods", rewrite.MakeSargable, []string{
		`SELECT id FROM tick WHERE §DATE ‹§OP '§DAY'¦§OP date '§DAY'¦BETWEEN '§DAY' AND '§DAY'¦IN ('§DAY', '§DAY')¦§OP '§MOMENT'‹¦::timestamp¦::timestamptz››`,
		`SELECT id FROM tick WHERE date_trunc('§UNIT', §TIME)‹¦¦¦::date› §OP '§MOMENT'‹¦¦::date¦::timestamp¦::timestamptz›`,
		`SELECT id FROM tick WHERE ‹extract(year FROM §TIME) §OP ‹2018¦2019¦2018.5›¦to_char(§TIME, ‹'YYYY-MM') = '‹2018-11¦2020-11¦2018-3›'¦'YYYY-MM-DD') = '§DAY'››`,
		`SELECT id FROM tick WHERE extract(year FROM at) = ‹2018¦2020› ‹AND¦AND¦OR› extract(month FROM ‹at¦at¦wall›) = ‹11¦2¦13› ‹¦AND date_part('day', at) = ‹4¦1¦31››`,
		`SELECT id FROM tick WHERE §DATE §OP ‹$1¦$1::date¦$1::date - 1¦$1::timestamp› ⇐‹§DAY¦§DAY¦NULL›`,
		`SELECT id FROM tick WHERE date_trunc('‹day¦month›', §TIME) §OP ‹$1¦$1::date¦date_trunc('‹day¦month›', $1::‹timestamptz¦timestamp›)› ⇐§BOUND`,
		`SELECT id FROM tick WHERE §DATE ‹§OP $1¦§OP $1::date¦§OP '‹infinity¦-infinity›'::date¦IN ('§MOMENT', ‹timestamp¦timestamptz¦date› '§DAY')› ⇐§BOUND`,
	}, 110},
	{"shifts", rewrite.MakeSargable, []string{
		`SELECT id FROM tick WHERE ‹at¦wall¦day› ‹+¦-› §SPAN ‹§OP '§MOMENT'‹¦::date¦::timestamp¦::timestamptz›¦§OP $1¦BETWEEN '2018-02-28' AND '§DAY'› ⇐§BOUND`,
		`SELECT id FROM tick WHERE day ‹+¦-› 2 §OP $1 ⇐§BOUND`,
		`SELECT id FROM tick WHERE id < 1510 AND ‹'§MOMENT'::timestamptz - at §OP §SPAN¦'§MOMENT'::timestamp - wall §OP §SPAN¦date '§DAY' - day §OP §N¦day + 2 §OP date '§DAY'›`,
		`SELECT id FROM tick WHERE id < 1510 AND ‹§DATE ‹+¦-› 2 §OP '§DAY'¦date '§DAY' - §DATE §OP §N¦date_trunc('day', wall) + §SPAN §OP '§DAY'¦(‹at¦wall¦day› ‹+¦-› §SPAN)::date §OP '§DAY'¦coalesce(at, now()) §OP '§MOMENT'›`,
	}, 80},
	{"clocks", rewrite.MakeSargable, []string{
		`SELECT id FROM tick WHERE ‹§TIME¦at::timestamp¦§TIME::timestamp› ‹§OP '§MOMENT'‹¦¦::date¦::timestamp¦::timestamptz›¦§OP $1¦BETWEEN '§DAY 01:30' AND '§DAY 02:30'¦§OP date '§DAY' + 1› ⇐§BOUND`,
		`SELECT id FROM tick WHERE id < 1510 AND ‹extract(epoch FROM §TIME)‹¦::bigint› §OP ‹1541311200¦1541311200.5¦1541289600¦extract(epoch FROM timestamptz '§MOMENT') - 3600›¦timestamptz '§MOMENT' - wall §OP §SPAN›`,
		`SELECT id FROM tick WHERE ‹§TIME::text LIKE '‹§DAY%¦§DAY %¦§DAY¦2018-11%¦2018-%¦2018-1%¦2018-04-%›'¦to_char(§TIME, ‹'DD/MM/YYYY') = '04/11/2018'¦'YYYY-MM-DD') BETWEEN '§DAY' AND '§DAY'¦'yyyy-mm') >= '2018-11'›¦extract(year FROM at)::‹text = '2018'¦numeric = 2018› AND extract(quarter FROM at) = ‹1¦4¦5››`,
		`SELECT id FROM tick WHERE id < 1510 AND extract(year FROM §TIME)::int = 2018 AND date_part('month', at)::int = 11`,
		`SELECT a.id, b.id FROM (SELECT * FROM tick WHERE id IN (76, 227, 229, 378, 1511)) a ‹JOIN¦LEFT JOIN› tick b ON ‹b.at::date¦date(b.wall)¦date_trunc('‹day¦month›', b.‹at¦wall›)› = ‹a.day¦a.at::date¦a.wall¦a.at¦(SELECT max(day) FROM tick WHERE id < 230)›`,
	}, 30},
	{"patterns", rewrite.MakeSargable, []string{
		`SELECT "Id" FROM §P WHERE ‹nick ‹LIKE¦ILIKE› '‹a%¦%N›'¦‹concat(label, '-', ‹label¦code¦score¦nick›)¦lower(concat(label, label))› ‹= 'x-x'¦= '-'¦LIKE 'x%'¦= ''¦ILIKE '%X'›¦to_tsvector(label) @@ to_tsquery('x')¦score::varchar(‹1¦255›) = '1'›`,
		`SELECT "Id" FROM §P WHERE coalesce(small, 0) §OP $1 ⇐‹0¦40000¦0.5::numeric¦5000000000::int8›`,
	}, 25},
	{"wrapped tests", rewrite.MakeSargable, []string{
		`SELECT "Id" FROM §P p WHERE ‹¦¦¦NOT ¦active OR ›‹coalesce(§TRUTH, ‹false¦false¦true¦active›)¦(§TRUTH) IS ‹TRUE¦TRUE¦NOT FALSE¦NOT TRUE›¦(§TRUTH) = ‹true¦true¦false›¦true = coalesce((§TRUTH) IS TRUE, false)›`,
		`SELECT "Id" FROM §P p WHERE CASE WHEN §TRUTH THEN ‹true¦true¦false¦NULL› ‹¦WHEN §TRUTH THEN ‹true¦false¦active› ›‹¦ELSE false ¦ELSE true ›END‹¦ = true¦ = false¦ IS TRUE›`,
		`SELECT "Id" FROM §P p WHERE CASE ‹WHEN §TRUTH THEN ‹1¦0› WHEN §TRUTH THEN ‹1¦2¦1.0› ELSE ‹0¦0¦1› END ‹=¦=¦>› ‹1¦1¦'1'¦01›¦WHEN §TRUTH THEN 'a' WHEN §TRUTH THEN '‹b¦A¦a›' END = '‹a¦b›'¦squad WHEN 1 THEN true END›`,
		`SELECT "Id" FROM §P p WHERE ‹¦¦NOT ›‹marks @> ARRAY[‹big¦squad›]‹¦::bigint[]›¦ARRAY[squad]‹¦::int[]› ‹<@¦&&¦@>› ‹'{1,2,NULL}'¦'{{1,2},{3,4}}'¦'{}'¦ARRAY[team, club]›¦'{x,ann,a}' @> ARRAY[‹label¦nick¦loose¦code›]‹¦::text[]›¦'{1,2}' @> ARRAY[‹price¦team, club›]‹¦::int[]¦::numeric(3)[]››`,
		`SELECT "Id" FROM §P p WHERE $1 @> ARRAY[squad] ⇐‹{1,2}¦{3,NULL}¦NULL›`,
	}, 45},
	{"distinct", rewrite.DropDistinct, []string{
		`SELECT DISTINCT ‹p."Id"¦p.*¦t.id¦p."Id", t.id¦t.id, score¦p."Id", generate_series(1, 4) / 2¦p."Id" / 2› FROM §P p §JOIN team t ON ‹t.id = p.club¦t.id = p.club AND tier = 1¦t.tier = p.club¦t.id = 2¦t.id = p.ratio¦p."Id" = t.tier¦true› ‹¦¦¦LEFT JOIN goal g ON g.player = p."Id"¦§JOIN team u ON u.id = ‹t.tier¦t.id¦p.squad›¦WHERE t.id = 3›`,
		`SELECT DISTINCT ‹id¦id, (SELECT count(*) FROM goal WHERE team = t.id)› FROM ‹team¦team¦elder¦player¦(SELECT team AS id FROM goal)› t ORDER BY 1 LIMIT 5`,
		`SELECT DISTINCT ‹t.id¦t.name¦t.tier›, count(*) FROM team t §JOIN goal g ON g.team = t.id GROUP BY ‹t.id¦t.id¦t.id, minute¦1¦ROLLUP (t.id, t.name, t.tier)›`,
	}, 60},
	{"unused joins", rewrite.DropUnusedJoins, []string{
		`SELECT ‹DISTINCT t.name¦count(DISTINCT t.id)¦count(t.id)¦DISTINCT t.tier, minute¦DISTINCT t.*¦DISTINCT *¦max(score)¦DISTINCT (SELECT p.squad)¦DISTINCT count(*) OVER ()› FROM team t §JOIN §P p ON p.club = t.id AND score > 15 ` +
			`‹LEFT JOIN¦§JOIN› goal g ON ‹g.team = t.id¦g.player = p."Id"› AND minute = 1 ‹¦¦WHERE tier > 0¦WHERE score IS NULL¦WHERE EXISTS (SELECT FROM team WHERE id = g.player)›`,
	}, 100},
	{"aggregates apart", rewrite.AggregatesApart, []string{
		`SELECT t.id, ‹count(DISTINCT p."Id")¦count(DISTINCT p."Id")¦count(p."Id")¦max(score)¦count(DISTINCT coalesce(score, 0))¦array_agg(DISTINCT score)¦count(DISTINCT CASE WHEN active THEN squad ‹¦ELSE 0 ›END)¦sum(DISTINCT score) FILTER (WHERE ‹active¦score IS NULL¦minute = 1¦tier = 1›)›, ` +
			`‹count(DISTINCT g.minute)::int¦min(note)¦count(DISTINCT minute + small)› FROM team t ‹LEFT JOIN¦LEFT JOIN¦§JOIN› §P p ON p.club = t.‹id¦id¦tier› ‹¦AND score > 15› LEFT JOIN goal g ON ‹g.team = t.id¦g.player = p."Id"¦g.player IS NOT DISTINCT FROM p.squad¦g.team = t.id AND minute > 99› ` +
			`‹¦¦WHERE tier > 0¦WHERE active› GROUP BY t.id‹¦¦, t.tier¦, active› ‹¦HAVING max(minute) > 1› ‹¦ORDER BY 2, t.id¦ORDER BY count(DISTINCT g.player), 1›`,
	}, 120},
	{"order for an index", rewrite.OrderForIndex, []string{
		`SELECT ‹*¦"Id", -big AS score¦count(*)¦DISTINCT team› FROM §P WHERE ‹score §OP §N¦squad = 3 AND big > 0¦team IN (1, 2)› ‹LIMIT 500¦FETCH FIRST 500 ROWS ONLY›`,
	}, 20},
	{"views", rewrite.MakeSargable, []string{
		`SELECT ‹*¦count(*)› FROM ‹roster WHERE ‹bonus¦coalesce(club, 0)¦score * 2› §OP §N¦scoreless¦team t §JOIN roster r ON r.club = t.id WHERE bonus = §N¦public.roster WHERE public.roster.bonus IN (1, 2)›`,
		`SELECT * FROM ‹daily¦(SELECT wall::date AS day, count(*) OVER () AS last FROM tick) d¦(SELECT wall::date AS day FROM tick ORDER BY id LIMIT 300) d› WHERE day §OP '§DAY'`,
	}, 20},
	{"not in", rewrite.NotExists, []string{
		`SELECT "Id" FROM §P p WHERE ‹¦active OR ¦club > 0 AND ›§NULLY ‹NOT IN¦<> ALL› (SELECT ‹player¦team¦minute¦DISTINCT g.player› FROM goal g ‹¦WHERE note = 'none'¦WHERE player < 5¦WHERE team < 3 OR minute = 1¦WHERE minute = p.small¦WHERE player IS NOT NULL›)`,
		`SELECT "Id" FROM §P p WHERE NOT (§NULLY IN (‹SELECT club FROM §P p WHERE score > 17¦SELECT max(player) FROM goal GROUP BY team¦SELECT tier FROM team UNION SELECT 4¦SELECT id FROM team ORDER BY id LIMIT 3›))`,
		`SELECT t.id FROM team t §JOIN §P p ON p.team = t.id AND p.score > 17 WHERE p.team NOT IN (SELECT ‹u.id¦g.team› FROM team u §JOIN goal g ON g.team = u.id AND g.player = 3 WHERE ‹u.id < 3¦true¦g.team > 7›)`,
		`SELECT "Id" FROM §P WHERE (team, ‹"Id"¦club›) NOT IN (SELECT team, ‹player¦team› FROM goal ‹¦WHERE player > 0›)`,
	}, 30},
	{"except", rewrite.NarrowSecond, []string{
		`SELECT ‹team¦club¦squad› FROM §P §ONLY ‹EXCEPT¦EXCEPT ALL¦INTERSECT ALL¦UNION› SELECT ‹team¦player› FROM goal ‹¦WHERE minute = 1 OR player = 3›`,
		`SELECT team, ‹"Id"¦squad› FROM §P §ONLY ‹EXCEPT¦INTERSECT› SELECT team, player FROM goal ORDER BY 1, 2 LIMIT 20`,
	}, 15},
	{"or", rewrite.Union, []string{
		`SELECT ‹p.team, t.name¦*¦p.doc::json, t.*¦count(*), sum(score)¦DISTINCT t.name¦t.name, count(*) OVER ()› FROM §P p §JOIN team t ON t.id = p.club WHERE ‹§ARM OR §ARM¦p.small < 3 AND (§ARM OR §ARM OR §ARM)›`,
		`SELECT ‹p.*¦p."Id", score AS s¦t.name› FROM §P p, team t WHERE t.id = p.team AND (§ARM OR §ARM) ORDER BY p.score§DIR, p."Id" ‹¦LIMIT 9 OFFSET 2›`,
		`SELECT ‹DISTINCT t.id, t.name¦DISTINCT t.tier¦count(DISTINCT t.name)¦DISTINCT t.*¦DISTINCT score¦count(t.id)› FROM team t ‹LEFT JOIN¦§JOIN› §P p ON p.club = t.id AND score > 12 LEFT JOIN goal g ON ‹g.team = t.id¦g.player = p."Id"› ` +
			`WHERE ‹¦¦tier > 0 AND ¦minute IS NULL AND ›(§ARM OR g.player ‹= 3¦IS NULL›)`,
		`SELECT ‹*¦count(*)› FROM roster WHERE tier = 1 OR score §OP §N`,
		`SELECT g.minute FROM goal g §JOIN team t ON t.id = g.team WHERE g.player = $1 OR t.tier = $2 ⇐‹3¦NULL›;‹1¦NULL›`,
	}, 30},
	{"keyset", rewrite.RowComparison, []string{
		`SELECT "Id" FROM §P WHERE squad ‹>¦<¦>=› 5 OR (squad = ‹5¦5¦5¦4› AND score ‹>¦<¦>=¦<=› §N)`,
		`SELECT "Id" FROM §P WHERE ‹team > 3 OR team = 3 AND squad > 4 OR team = 3 AND squad = ‹4¦5› AND score §OP 0¦3 < team OR (team = 3 AND (squad ‹>¦<› 4 OR (squad = 4 AND score > 0)))›`,
		`SELECT "Id" FROM §P WHERE squad = (SELECT id FROM team WHERE id = 2) AND score >= (SELECT min(minute) FROM goal) OR squad > (SELECT id FROM team WHERE id = ‹2¦2¦3¦99›)`,
		`SELECT "Id" FROM §P WHERE (squad = $1 AND score > $2) OR squad ‹>¦<› ‹$1¦$3› ⇐‹5¦3¦NULL›;§N;‹5¦NULL›`,
	}, 20},
	{"cte", rewrite.Inline, []string{
		`WITH g AS ‹¦MATERIALIZED ›(SELECT player, ‹note¦note::int› AS n FROM goal WHERE note <> 'own') SELECT count(*) FROM g a JOIN g b USING (player) WHERE ‹a.player = 3¦a.n::int = 1¦a.n IS NOT NULL›`,
		`WITH a AS MATERIALIZED (SELECT * FROM goal WHERE note <> 'own'), b AS MATERIALIZED (SELECT player, ‹note¦note::int› AS n FROM a) SELECT * FROM b WHERE n::‹text = '1'¦int = 1›`,
		`WITH s AS MATERIALIZED (SELECT player, count(*) AS n FROM goal GROUP BY 1) SELECT * FROM team t §JOIN s ON s.player = t.tier §JOIN s u ON u.player = t.id`,
	}, 20},
	{"grouped join", rewrite.GroupedJoin, slices.Concat(correlatedAggregates, runningTotals), 14},
	{"grouped lookup", rewrite.GroupedLookup, correlatedAggregates, 8},
	{"merged scans", rewrite.MergeScans, []string{
		`SELECT (SELECT §AGG FROM goal WHERE team < 5§LOCAL), ‹(SELECT §AGG FROM goal g WHERE g.team ‹<¦>› 5§LOCAL) AS b¦CASE WHEN (SELECT count(*) FROM goal) > 9 THEN (SELECT §NUM FROM goal WHERE player = 3) END›`,
		`SELECT 'a' AS label, §NUM FROM goal WHERE team = 1§LOCAL UNION ALL SELECT 'b', §NUM FROM goal x WHERE x.team = ‹1¦2¦99› ‹¦ORDER BY 1›`,
		`‹SELECT * FROM (SELECT §AGG, count(*) AS n FROM goal WHERE team = 1) a, (SELECT §AGG FROM goal) b¦WITH a AS (SELECT §AGG FROM goal WHERE team = $1), b AS (SELECT §AGG FROM goal WHERE team = 2) SELECT * FROM a, b› ⇐‹1¦NULL›`,
		`SELECT (SELECT §AGG FROM goal g §JOIN team t ON t.id = g.team WHERE t.tier = 1), (SELECT §AGG FROM goal t ‹JOIN¦LEFT JOIN› team g ON g.id = t.team WHERE g.tier IS NULL§LOCAL)`,
		`WITH c AS (SELECT * FROM goal WHERE team < 7) SELECT count(*) FROM c WHERE minute > (SELECT avg(minute) FROM c WHERE team = 1) AND player < (SELECT §NUM FROM c WHERE team > 1§LOCAL)`,
		`SELECT ‹*¦t.id›, (SELECT §AGG FROM goal g WHERE g.team ‹=¦=¦<› t.‹id¦tier›§LOCAL), (SELECT §AGG FROM goal h WHERE t.id = h.team§LOCAL), (SELECT count(*) FROM goal WHERE team = t.id) FROM ‹team t¦team u §JOIN team t ON t.id = u.tier¦tick k, team t WHERE k.id < 3›`,
		`SELECT (SELECT count(*) FROM ‹elder¦ONLY elder¦roster› ‹¦WHERE false›), (SELECT count(*) FROM ‹elder¦ONLY elder›), (SELECT sum(v) FROM elder WHERE id = 1)`,
	}, 12},
	{"materialize", rewrite.Materialize, []string{
		`WITH s AS ‹¦NOT MATERIALIZED ›(SELECT player, §NUM AS n FROM goal GROUP BY 1) SELECT * FROM team t §JOIN s ON s.player = t.tier ‹¦JOIN s u ON u.player = t.id›`,
		`SELECT * FROM team t §JOIN ‹team_score s¦(SELECT DISTINCT club, active FROM §P) s¦(SELECT team, rank() OVER (PARTITION BY team ORDER BY minute) FROM goal) AS s (club, place)› ON s.club = t.tier`,
	}, 15},
	{"lateral", rewrite.Lateral, []string{
		`SELECT t.id, s.total FROM team t §JOIN ‹team_score s¦(SELECT club, sum(score) AS total FROM §P GROUP BY 1) s¦(SELECT club, rank() OVER (PARTITION BY ‹club¦team› ORDER BY score) FROM §P) AS s (club, total)› ON s.club = t.‹id¦tier› ‹¦AND total > 0¦WHERE s.total IS NULL¦OR t.id = 1›`,
		`‹SELECT * FROM §P p §JOIN team_score USING (club)¦SELECT ‹*¦name, total› FROM team_score §JOIN team ON id = club¦SELECT public.team_score.total FROM team, public.team_score WHERE club = tier›`,
		`SELECT ‹nick, n FROM (SELECT nick, count(*) AS n FROM §P WHERE nick::text <> 'ann' GROUP BY nick) s JOIN §P p USING (nick)¦club, players FROM team_score JOIN §P p USING (club)› WHERE "Id" < 9`,
	}, 40},
	{"keys first", rewrite.KeysFirst, []string{
		`SELECT * FROM team_score s‹ §JOIN §P p USING (club) WHERE¦ §JOIN §P p ON p.club = s.club ‹¦OR p.team = 1› WHERE¦, §P p WHERE s.club = p.‹club¦team› AND› ‹score > 17¦score IS NULL¦(score = 1 OR players > 22)›`,
	}, 30},
	{"array", rewrite.AnyOfArray, []string{`SELECT * FROM team_score WHERE ‹¦NOT ›club IN (SELECT ‹tier¦id› FROM team WHERE id > §N) ‹¦OR players > 21›`}, 12},
	{"having", rewrite.BeforeGrouping, []string{
		`SELECT club, ‹count(*)¦max(score)› FROM §P §ONLY GROUP BY ‹club¦1¦ROLLUP (club)› HAVING ‹club IN (SELECT tier FROM team)¦club IS NULL OR club > 4¦‹max¦min›(score) §OP 17¦count(*) > 9 AND club < 4›`,
	}, 60},
	{"exists", rewrite.Exists, []string{
		`SELECT ‹DISTINCT t.name¦count(DISTINCT t.id)¦max(t.tier), count(DISTINCT name)¦count(t.id)¦DISTINCT t.tier, g.minute› FROM team t §JOIN §P p ON p.club = t.id JOIN goal g ON ‹g.player = p."Id"¦g.team = t.id¦g.minute < t.tier› ‹¦WHERE score > 12¦WHERE score > 15 OR tier = 1¦WHERE score IS NULL¦WHERE tier IN (score, 1)¦WHERE note = 'own' AND tier > 0›`,
		`SELECT DISTINCT ‹team¦p.score¦minute * 10 + team, minute¦g.team› FROM §P p §JOIN goal g USING (team) ‹¦JOIN player q USING (squad)› WHERE ‹team > 2¦minute = 1› ORDER BY 1`,
		`SELECT name ‹¦, count(*)¦, min(tier)› FROM team, goal WHERE goal.team = team.id AND player = §N GROUP BY name ORDER BY 1`,
	}, 35},
	{"count", rewrite.ExistsForCount, []string{
		`SELECT id‹¦, 0 < (SELECT count(*) FROM goal WHERE player = id) AS scored› FROM team t WHERE (SELECT count(‹*¦minute¦1¦DISTINCT minute›) FROM goal WHERE team = t.id AND player < 2 ‹¦OR player = 9¦HAVING count(*) > 1›) §OP ‹0¦1›`,
		`SELECT count(‹*¦player›) ‹> 0¦= 0› ‹¦AS found› FROM goal WHERE ‹player IS NULL¦team = 99¦team = 1›`,
	}, 25},
	{"firsts", rewrite.TopRowsOfEachGroup, []string{
		`SELECT * FROM (SELECT "Id", score, ‹row_number() OVER (PARTITION BY §GROUP ORDER BY score§DIR, "Id")¦‹rank¦dense_rank›() OVER (PARTITION BY §GROUP ORDER BY small§DIR)› AS n ‹¦¦¦, count(*) OVER ()› FROM §P §ONLY) r WHERE n ‹<= 2¦= 1¦= 2¦< 3¦> 2¦<= $1¦= 1 OR score = 0› ⇐‹2¦0¦-1¦NULL›`,
		`SELECT DISTINCT ON (‹club) * FROM §P §ONLY ORDER BY club¦1) team AS t, "Id" FROM §P p §ONLY ORDER BY t¦squad) "Back Office"."Player".* FROM §P §ONLY ORDER BY squad›§DIR, big§DIR, "Id"`,
		`‹SELECT DISTINCT §GROUP FROM §P §ONLY¦SELECT ‹max¦min›(score)‹¦¦, count(*)¦, min(score)› FROM §P §ONLY GROUP BY §GROUP¦SELECT DISTINCT ‹team¦player› FROM goal›`,
		`WITH r AS (SELECT team, minute, row_number() OVER (PARTITION BY team ORDER BY minute§DIR) AS n FROM goal) SELECT t.id, r.* FROM team t §JOIN r ON r.team = t.id ‹AND¦WHERE› n <= 2`,
		`SELECT DISTINCT ON (‹t.id) t.name, p."Id" §PAIR ORDER BY t.id¦name) name, score §PAIR ORDER BY name¦club) club, "Id" §PAIR ORDER BY club¦squad) "Id" §PAIR ORDER BY squad›, ‹¦¦tier, ›score§DIR, "Id"`,
		`SELECT DISTINCT ON (t.id) "Id" FROM team t JOIN §P p ON p.club = t.id ‹JOIN¦LEFT JOIN› team u ON u.‹id = p.team¦id = p.squad¦tier = p.team› ‹¦¦WHERE u.tier = 1› ORDER BY t.id, score, "Id"`,
		`SELECT DISTINCT ON (club) "Id", §NAMED FROM §P p ORDER BY club, ‹score¦big›§DIR, "Id"`,
		`SELECT id FROM team WHERE id IN (SELECT max(squad) FROM §P WHERE ‹active¦small < tier› GROUP BY §GROUP)`,
		`SELECT * FROM (SELECT t.id, score, rank() OVER (PARTITION BY ‹t.id¦t.tier¦p.club¦t.id, active› ORDER BY ‹¦t.name DESC, ›score§DIR) AS n §PAIR) r WHERE n <= 2`,
		`SELECT * FROM (SELECT "Id", row_number() OVER ‹w¦(v ORDER BY score, "Id")› AS n FROM §P WINDOW v AS (PARTITION BY §GROUP), w AS (v ORDER BY big§DIR, "Id")) r WHERE n <= ‹1¦2›`,
	}, 45},
	{"extreme", rewrite.TopRowsByExtreme, []string{
		`SELECT "Id" FROM §P p WHERE ‹¦active AND ›‹score¦score¦small› = (SELECT ‹max¦min›(o.score) FROM §P o WHERE ‹o.team = p.team¦p.club = club¦o.squad = p.team¦squad = p.squad›‹¦¦ AND o.active›)`,
	}, 25},
	{"order", rewrite.AvoidOrderedScan, []string{
		`SELECT ‹*¦"Id", score AS big¦"Id", §NAMED¦"Id", label COLLATE "C"› FROM §P p WHERE team = ‹1¦2› ORDER BY ‹"Id"¦1¦big¦score¦label¦token¦price¦loose¦nick›§DIR, "Id" LIMIT 5`,
		`SELECT ‹min¦max›(‹"Id"¦small¦big›) FROM §P WHERE team = ‹1¦99›`,
	}, 15},
	{"offset", rewrite.PageOfKeys, []string{
		`SELECT ‹*¦score AS "Id"¦"Id", §NAMED› FROM §P p §ONLY ORDER BY ‹¦score§DIR, ›"Id"§DIR ‹LIMIT 5 OFFSET 9¦OFFSET 3 ROWS FETCH NEXT 4 ROWS ONLY›`,
		`SELECT "Id", t.tier FROM §P p §JOIN team t ON ‹t.id = p.team¦t.id = p.club¦t.tier = p.team¦t.id = p.team AND tier = 1› ‹¦¦WHERE active¦WHERE tier = 1› ORDER BY "Id"§DIR, ‹p.score¦p.score¦t.id› LIMIT 5 OFFSET 20`,
		`SELECT "Id", count(minute) FROM §P p ‹LEFT JOIN¦§JOIN› goal g ON g.player = "Id" ‹¦¦WHERE active¦WHERE minute = 1› GROUP BY "Id" ‹¦¦HAVING count(*) > 1› ORDER BY score§DIR, "Id" LIMIT 9`,
		`SELECT p."Id", t.name, u.tier AS score FROM §P p ‹JOIN¦LEFT JOIN¦§JOIN› team t ON t.‹id¦id¦tier› = p.‹team¦club› ‹LEFT JOIN¦JOIN› team u ON u.id = ‹p.team¦p.squad¦t.tier› ‹¦WHERE active OR t.tier = 1› ORDER BY ‹t.name¦p.score¦score¦2›§DIR, "Id", t.id LIMIT 9‹¦ OFFSET 4›`,
		`SELECT p."Id", label, sum(minute) AS total, max(t.name) FROM §P p ‹LEFT JOIN¦JOIN› goal g ON g.player = "Id" LEFT JOIN team t ON t.id = ‹p.club¦g.team› ‹¦WHERE active› GROUP BY "Id"‹¦¦, t.id¦, note› ‹¦HAVING count(*) > 1› ORDER BY ‹total¦count(*)¦3›§DIR, ‹¦score, ›"Id", total, max(t.name) LIMIT 9`,
	}, 25},
	{"call", rewrite.CallOnce, []string{`SELECT "Id" FROM §P WHERE ‹score §OP steady()¦abs(steady()) = team¦CASE WHEN active THEN steady() END = squad¦score = fickle()›`}, 12},
}

var (
	innermostChoice = regexp.MustCompile(`‹[^‹›]*›`)
	partName        = regexp.MustCompile(`§(FIRST|[A-Z]+)`)
	endsInOrder     = regexp.MustCompile(`ORDER BY[^()]*$`)
)

func draw(r *rand.Rand, form string) string {
	for strings.ContainsAny(form, "§‹") {
		form = partName.ReplaceAllStringFunc(form, func(name string) string { return parts[strings.TrimPrefix(name, "§")] })
		form = innermostChoice.ReplaceAllStringFunc(form, func(choice string) string {
			options := strings.Split(strings.Trim(choice, "‹›"), "¦")
			return options[r.IntN(len(options))]
		})
	}
	return form
}

func (p *testServer) testSameRows(t *testing.T, f family) {
	r := rand.New(rand.NewPCG(*seed, 14))
	for _, form := range f.forms {
		compared := 0
		for range f.draws * *scale {
			p.schema.TimeZone = draw(r, "§ZONE")
			sql, values, _ := strings.Cut(draw(r, form), "⇐")
			if p.agree(t, f.kind, sql, strings.Split(values, ";")) {
				compared++
			}
			// A statement that was meant for one kind may tempt another.
			p.agree(t, families[r.IntN(len(families))].kind, sql, strings.Split(values, ";"))
		}
		if compared == 0 {
			t.Errorf("no statement with rows was rewritten: %s", form)
		}
	}
}

// agree checks a statement's rewrites, and reports whether it had any, and any rows.
func (p *testServer) agree(t *testing.T, kind rewrite.Kind, sql string, values []string) bool {
	rewrites := p.rewrites(kind, sql)
	if rewrites == nil {
		return false
	}
	p.set(t, "TimeZone", p.schema.TimeZone)
	ordered := endsInOrder.MatchString(sql)
	want, err := p.result(t, sql, ordered, values)
	if err != nil {
		return false // a statement that fails has no rows to keep
	}
	for _, rewritten := range rewrites {
		got, err := p.result(t, rewritten, ordered, values)
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("in %s, with %q: %d rows become %d (%v)\n%s\n%s", p.schema.TimeZone, values, len(want)-1, len(got)-1, err, sql, rewritten)
		}
	}
	return len(want) > 1
}
