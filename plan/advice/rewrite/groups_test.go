package rewrite_test

import (
	"maps"
	"reflect"
	"slices"

	"example.com/hotleaf/plan/advice/rewrite"
)

func init() {
	maps.Copy(parts, groupParts)
	families = append(families, groupFamilies...)
}

// ignoresNames reports whether a kind is one of groupFamilies, which take no name from their aim and so need only one try.
func ignoresNames(kind rewrite.Kind) bool {
	return slices.ContainsFunc(groupFamilies, func(f family) bool { return reflect.ValueOf(f.kind).Pointer() == reflect.ValueOf(kind).Pointer() })
}

// groupParts are the parts of the grammars in groupFamilies.
var groupParts = map[string]string{
	"KEY": `‹team¦club¦squad›`,
	// Each of these has one or a few rows for each k, with its value v.
	"LEADERS": `‹SELECT club AS k, ‹max¦min›(big) AS v FROM §P §ONLY GROUP BY ‹club¦1¦club, active›` +
		`¦SELECT squad AS k, max(big) AS v, min(big) AS w FROM ‹§P¦§P p¦§P t› §ONLY GROUP BY squad` +
		`¦SELECT squad AS k, max(score) AS v FROM ‹player¦player t¦(SELECT p.* FROM §P p §JOIN goal g ON g.player = p."Id") x› GROUP BY 1 ‹¦¦ORDER BY 1 LIMIT 3¦HAVING max(score) > 15›` +
		`¦SELECT DISTINCT ON (squad) squad AS k, big AS v FROM §P §ONLY ORDER BY squad, big§DIR` +
		`¦SELECT DISTINCT ON (p.team) p.team AS k, score AS v FROM §P p §JOIN goal g ON g.player = p."Id" ‹¦WHERE minute = 1¦WHERE minute IS NULL› ORDER BY p.team, score§DIR` +
		`¦SELECT ‹k, v¦*› FROM (SELECT club AS k, score AS v, ‹rank() OVER (PARTITION BY club ORDER BY small§DIR)¦row_number() OVER (PARTITION BY ‹club¦team, club› ORDER BY score§DIR, "Id")› AS n FROM §P §ONLY) r WHERE n <= 2›`,
	"TEST":  `‹IN (1, 2, 2, 99)¦IN (3)¦= 2¦= 2.0¦= ANY ('{1,3,3,NULL}')¦= ANY (ARRAY[1, 4])¦IN ('1', '01', '2')¦BETWEEN 2 AND 4¦< 3¦IS NULL¦IN (SELECT tier FROM team)¦NOT IN (1, 2)¦IN (1, 2.5)›`,
	"GLUE":  `‹AND¦WHERE›`,
	"RIVAL": `‹o.team = p.team¦p.club = o.club¦o.squad = p.squad AND o.team = p.team¦o.squad = p.team›`,
	"ALSO":  `‹¦¦ AND o.active¦ AND o.small > 0›`,
	"MINE":  `‹¦¦p.active AND ¦p.small > 0 AND ¦p.team §TEST AND ›`,
}

// groupFamilies are the grammars for the rewrites that carry keys, ranges and limits through joins and groupings.
var groupFamilies = []family{
	{"firsts for keys", rewrite.TopRowsOfEachGroup, []string{
		`SELECT ‹*¦t.name, s.v› FROM ‹team t §JOIN (§LEADERS) s¦(§LEADERS) s §JOIN team t› ON s.k = t.‹id¦tier› ‹¦¦§GLUE t.‹id¦tier› §TEST¦§GLUE s.k §TEST¦OR t.id = 1¦WHERE s.v IS NULL›`,
		`WITH s AS (§LEADERS)‹¦, u AS (SELECT 1)› SELECT t.id, q."Id" FROM s JOIN §P q ON q.club = s.k AND q.‹score¦big› = s.v §JOIN team t ON t.id = q.club ‹¦WHERE t.tier = 1¦WHERE q.club §TEST›`,
		`SELECT * FROM (§LEADERS) s WHERE ‹k §TEST¦k §TEST AND k §TEST¦k §TEST OR v = 7¦k = $1¦k IN ($1, 3)› ⇐‹2¦NULL¦2.0::numeric›`,
		`SELECT t.id, (SELECT ‹sum(v)¦count(*)› FROM (§LEADERS) s WHERE k = ‹t.id¦tier›) FROM team t`,
		`SELECT * FROM ‹(§LEADERS) s, unnest(ARRAY[1, 1, 3]) u (k)¦(VALUES (2), (2), (‹5¦2.5›)) u (k), (§LEADERS) s¦unnest('{2,NULL,4}'::int[]) WITH ORDINALITY AS u (k, n), (§LEADERS) s› WHERE s.k = u.k`,
		`SELECT ‹squad, max(big)¦squad, min(big), max(big)› FROM §P WHERE squad §TEST ‹¦AND active¦AND team = 1› GROUP BY ‹squad¦squad, team¦label, squad›`,
		`SELECT DISTINCT ON (‹label¦loose¦nick¦token›) "Id" FROM §P WHERE ‹label IN ('x', 'X', 'x')¦label = 'x'¦loose IN ('x', 'X')¦nick = 'ann'¦label = ANY ('{x,7}'::text[])› ORDER BY ‹label¦loose¦nick¦token›, score, "Id"`,
		`SELECT id, (SELECT sum(m) FROM (SELECT max(score) AS m FROM §P WHERE ‹team = t.id¦club = tier¦small < tier› GROUP BY §GROUP) x) FROM team t`,
		`SELECT * FROM (SELECT "Id", g.minute, ‹rank¦dense_rank›() OVER (PARTITION BY p.§KEY ORDER BY score§DIR‹¦, g.minute›) AS n FROM §P p §JOIN ‹goal g ON g.player = "Id"¦(SELECT id, tier AS minute FROM team) g ON g.id = p.club¦team g (id, name, minute) ON g.id = p.squad›) r WHERE n <= 2`,
	}, 25},
	{"pages", rewrite.TopRowsOfEachGroup, []string{
		`SELECT "Id" FROM §P WHERE §KEY §TEST ‹¦AND active› ORDER BY ‹big§DIR¦score + 1¦squad, big DESC›, "Id" ‹LIMIT 4¦LIMIT 3 OFFSET 5¦LIMIT $1¦FETCH FIRST 2 ROWS WITH TIES› ⇐‹3¦NULL›`,
		`SELECT "Id", t.id §PAIR ORDER BY ‹¦t.name, ›score§DIR, ‹"Id", t.id¦t.id, "Id"› LIMIT 7 ‹¦OFFSET 3›`,
	}, 25},
	{"leaders", rewrite.TopRowsByExtreme, []string{
		`SELECT p."Id" FROM ‹§P p¦team t §JOIN §P p ON p.team = t.id¦§P p §JOIN team t ON p.club = t.id› WHERE §MINE p.‹score¦big› ‹=¦IN› (SELECT ‹max¦min›(o.‹score¦big›) FROM §P o WHERE §RIVAL§ALSO)`,
		`SELECT "Id" FROM team t §JOIN §P p ON p.club = t.id §GLUE score = (SELECT max(score) FROM §P o WHERE o.club = t.‹id¦id¦tier›)`,
		`SELECT "Id" FROM §P p WHERE §MINE p.‹"Id" = (SELECT o."Id"¦small = (SELECT o.small› FROM §P o WHERE §RIVAL§ALSO ORDER BY ‹o.small¦o.score›§DIR, o."Id" LIMIT 1 ‹¦¦¦OFFSET 1›)`,
		`SELECT "Id" FROM §P p WHERE §MINE NOT EXISTS (SELECT FROM §P o WHERE §RIVAL§ALSO AND ‹o."Id" > p."Id"¦o."Id" < p."Id"¦p.score < o.score¦o."Id" >= p."Id"¦(p."Id" > o."Id" OR o.small = 4)›)`,
		`SELECT p."Id" FROM §P p LEFT JOIN §P o ON §RIVAL§ALSO AND ‹o."Id" > p."Id"¦p."Id" > o."Id"¦o.score > p.score› WHERE §MINE o.‹"Id"¦"Id"¦small› IS NULL`,
	}, 25},
	{"lookups", rewrite.Lookups, []string{
		`SELECT ‹*¦"Id", t.name¦count(*)› §PAIR`,
		`SELECT ‹*¦p."Id", u.id› FROM ‹§P p¦(SELECT * FROM §P WHERE small > 0) p› §JOIN goal g ON ‹g.player = p."Id"¦g.minute = 3 AND g.player = 1› §JOIN team t ON t.id = ‹p.team¦g.team› ‹¦AND p.active¦AND p.score IS NULL› §JOIN team u ON u.id = ‹p.squad¦t.tier› ‹¦WHERE t.tier = 1¦WHERE p.score IS NULL¦WHERE u.tier > 0 AND g.note = 'own'›`,
		`SELECT count(*), sum(score) FROM ‹§P p, team t¦§P p CROSS JOIN goal g, team t¦team t §JOIN (§P p JOIN team u ON u.id = p.team) ON u.tier = t.tier› WHERE p.squad = t.id ‹¦AND (p.active OR p.small = 1)›`,
		`SELECT "Back Office"."Player"."Id" FROM §P §JOIN public.team ON "Back Office"."Player".team = public.team.id WHERE "Back Office"."Player".small = 1`,
		`WITH RECURSIVE r AS (SELECT 1 AS id UNION SELECT "Id" FROM ‹§P p JOIN r¦r JOIN §P p› ON p.squad = r.id) SELECT * FROM r`,
		`SELECT id, (SELECT count(*) FROM §P p §JOIN goal g ON g.player = p."Id" WHERE minute = tier) FROM team`,
	}, 20},
	{"lookups for a list", rewrite.AnyOfArray, []string{
		`SELECT "Id" FROM §P p WHERE ‹¦NOT ›‹squad¦team› IN (SELECT ‹tier¦id› FROM team WHERE id > ‹§N¦p.small›) ‹¦OR active›`,
	}, 15},
	{"lookups for exists", rewrite.LookupsForExists, []string{
		`SELECT id FROM team t WHERE ‹¦NOT ›EXISTS (SELECT ‹1¦*› FROM §P p WHERE p.squad = t.‹id¦tier› AND score > 17 ‹¦¦LIMIT 1¦ORDER BY 1›)`,
	}, 12},
	{"in for one group", rewrite.CorrelateIn, []string{
		`SELECT id FROM team u WHERE ‹¦¦NOT ›‹id¦tier› IN (SELECT ‹k FROM (§LEADERS) s WHERE v > 0¦§KEY FROM §P GROUP BY 1 HAVING sum(score) > 0¦max(small) FROM §P GROUP BY club¦DISTINCT ON (‹club¦squad›) club FROM §P ORDER BY ‹club¦squad›, "Id"›) ‹¦OR id = 8›`,
		`SELECT "Id" FROM §P ‹q¦p› WHERE (‹club¦team›, score) IN (SELECT club, ‹max¦min›(score) FROM §P p §ONLY GROUP BY ‹club¦club, team›)`,
	}, 20},
	{"lateral for several", rewrite.Lateral, []string{
		`SELECT * FROM ‹team t §JOIN team_score s¦team_score s §JOIN team t› ON s.club = t.id §JOIN (§LEADERS) l ON l.k = ‹t.tier¦s.club› ‹¦WHERE t.tier = 1›`,
	}, 30},
	{"across a join", rewrite.RepeatAcrossJoin, []string{
		`SELECT t.id, "Id" FROM ‹team t §JOIN §P p¦§P p §JOIN team t› ON p.‹club¦club¦small¦big¦price› = t.‹id §GLUE t.id¦tier §GLUE t.tier¦id §GLUE t.tier› §TEST`,
		`SELECT t.id, g.minute, s.players FROM team t §JOIN goal g ON g.team = t.id §JOIN team_score s ON s.club = g.team §GLUE ‹t.id¦g.team¦s.club› §TEST`,
		`SELECT count(*) FROM §P p JOIN §P q ON ‹p.big = q.small¦p.big = q.big¦p.label = q.loose¦p.nick = q.nick› WHERE ‹p.big < '5000000000'¦p.big > 0¦p.label IN ('x')¦p.nick < 'a'::text›`,
	}, 50},
	{"having by a key", rewrite.BeforeGrouping, []string{
		`SELECT t.id, count(*) §PAIR GROUP BY t.id HAVING ‹t.tier IN (SELECT minute FROM goal WHERE player = 1)¦max(t.tier) = 1¦min(tier) IS NULL OR t.id = 1¦bool_or(tier > 0)¦max(score) = 20¦count(tier) > 3¦max(tier) + count(*) > 20›`,
		`SELECT "Id", count(*) §PAIR GROUP BY "Id" HAVING ‹max(t.tier) = 1¦bool_and(active)¦max(name) = 't1'¦min(g.minute) = 1›`,
	}, 20},
	{"or for a page", rewrite.Union, []string{
		`SELECT ‹"Id"¦"Id", score¦score AS "Id", "Id" AS n¦DISTINCT "Id", score› FROM §P p WHERE ‹¦active AND ›(squad = §N OR team = ‹1¦2› ‹¦OR club IS NULL›) ORDER BY ‹p.score¦2¦big›§DIR, p."Id" ‹LIMIT 5¦LIMIT 4 OFFSET 6¦LIMIT $1› ⇐‹3¦NULL›`,
		`SELECT ‹p."Id"¦p."Id", g.minute› FROM §P p §JOIN goal g ON g.player = p."Id" WHERE g.team = 2 OR p.squad = 3 ORDER BY p."Id"§DIR, g.minute LIMIT 9`,
	}, 20},
}
