package db

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqleffects"
	"example.com/hotleaf/plan/units"
)

// A hazard is something that a statement can reach and a rollback may not undo, or that the user should hear of.
type hazard struct {
	kind    string // volatile, indirect, trigger, foreign write, foreign read, bypass or view bypass; or step, which is none
	name    string
	through string // what the statement names that leads to it, or ""
	planned bool   // planning alone can run it

	// Of a function.
	id, schema string
	source     string // "" if it cannot be read
}

func (h hazard) String() string {
	if h.through == "" {
		return h.name
	}
	return h.name + " (through " + h.through + ")"
}

func (h hazard) isCall() bool { return h.kind == "volatile" || h.kind == "indirect" }

func (h hazard) isFunction() bool { return h.schema != "" }

// body assumes the worst of a function in another language.
func (h hazard) body() sqleffects.Body {
	if h.source == "" {
		return sqleffects.Body{Dynamic: true, Writes: true}
	}
	return sqleffects.ReadBody(h.source)
}

// escapes finds a function that may undo the terms of the transaction, in its own statements or in a string that it runs.
func (h hazard) escapes() bool {
	body := h.body()
	return body.Sets || body.Dynamic && sqleffects.ReadBody(unquote.Replace(body.Uncommented)).Sets
}

// cannotBeStable is true of nextval and the like, so that a function that calls one is not said to need STABLE.
func (h hazard) cannotBeStable() bool { return h.body().Writes || h.escapes() }

var unquote = strings.NewReplacer("'", " ", "$", " ", `"`, " ")

// checkReach refuses, or notes, what the catalog shows behind the statement's names.
func (tx *Tx) checkReach(ctx context.Context, e sqleffects.Effects, runs bool) error {
	if !runs {
		e.Targets = nil
	}
	hazards, err := tx.hazards(ctx, e)
	if err != nil {
		return err
	}
	tx.noteFunctions(hazards)
	named := map[string][]string{}
	var refused []hazard
	for _, h := range hazards {
		if !runs && !h.planned && !strings.HasSuffix(h.kind, "bypass") {
			continue
		}
		if tx.refuses(h) {
			refused = append(refused, h)
		}
		name := h.name
		if h.kind == "view bypass" {
			name = h.String()
		}
		named[h.kind] = lists.AppendNew(named[h.kind], name)
	}
	if len(refused) > 0 {
		return refusalOf(refused)
	}
	note := func(names []string, format string) {
		if len(names) > 0 {
			tx.caution(fmt.Sprintf(format, units.List(names, 5)))
		}
	}
	functions := append(named["volatile"], named["indirect"]...)
	tx.mayHoldLocks = tx.mayHoldLocks || len(functions) > 0
	note(functions, "A rollback may not undo what these functions did: %s.")
	note(named["trigger"], "The statement can fire these trigger functions, and hotleaf did not check what they do: %s.")
	note(named["foreign write"], "A rollback may not undo a write to these foreign tables: %s.")
	note(named["foreign read"], "hotleaf did not check what these foreign tables run on their remote server: %s.")
	note(named["bypass"], "This role bypassed the row security policies of %s, so another role may get another plan. Use --role to run as another role.")
	note(named["view bypass"], "A view's owner bypassed the row security policies of %s.")
	return nil
}

func (tx *Tx) refuses(h hazard) bool {
	switch {
	case tx.policy.AllowVolatile:
		return false
	case h.isCall():
		return !tx.policy.allows(h.schema, h.name) || h.escapes()
	default:
		return h.kind == "foreign write"
	}
}

// refusalOf explains the first hazard, and gives the ways on that would cover them all.
func refusalOf(refused []hazard) error {
	first := refused[0]
	var reason string
	switch first.kind {
	case "volatile":
		reason = fmt.Sprintf("the function %s is volatile, so a rollback may not undo what it does. ", first)
		if !slices.ContainsFunc(refused, hazard.cannotBeStable) {
			reason += "If it only reads, declare it STABLE, which helps the planner too. "
		}
	case "indirect":
		reason = fmt.Sprintf("the function %s runs a query that hotleaf cannot check. ", first)
	default:
		reason = fmt.Sprintf("%s is a foreign table, so a rollback may not undo a write to it. ", first)
	}
	var names []string
	flags := "--allow-volatile"
	for _, h := range refused {
		if !h.isCall() {
			names = nil
			break
		}
		if h.name == "set_config" || h.escapes() {
			reason += "--allow-function cannot allow " + h.name + ", because that function can change the role, the timeouts or READ ONLY. "
			names = nil
			break
		}
		names = append(names, h.name)
	}
	if names != nil {
		flags = "--allow-function " + strings.Join(distinct(names), ",") + " or " + flags
	}
	if first.planned {
		return refuseEffects(reason + "PostgreSQL can call the function even when it only plans the query. Use " + flags + " if you know that it is safe")
	}
	return refuseEffects(reason + planOnly + ", or " + flags + " if you know that it is safe")
}
