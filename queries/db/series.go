package db

import (
	"context"

	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqleffects"
)

// A Read is a call that has been found, by its text, to be a query that writes and locks nothing.
type Read struct {
	Call
	effects sqleffects.Effects
}

// AsRead classifies a call. It needs no connection, so it can be done ahead, on any goroutine.
func AsRead(call Call) (Read, bool) {
	effects, err := sqleffects.Classify(call.Query.Main.SQL)
	ok := err == nil && refusal(effects, true, false) == nil && len(call.Query.Setup()) == 0
	return Read{call, effects}, ok
}

// A Series explains many reads in one transaction. It releases each one's locks before the next.
type Series struct{ tx *Tx }

// Series begins one. The transaction must be used for nothing else from then on.
func (tx *Tx) Series(ctx context.Context) (Series, error) {
	return Series{tx}, tx.exec(ctx, "SAVEPOINT attempt")
}

// Clear lets those reads pass the guard that reach no hazard. It searches the catalog for all their names at once,
// which finds whatever a search for each read would. If it finds a hazard, it searches each half of the reads again.
func (s Series) Clear(ctx context.Context, reads []Read) error {
	if len(reads) == 0 {
		return nil
	}
	var all sqleffects.Effects
	for _, read := range reads {
		e := read.effects
		all.Functions, all.Attributes = append(all.Functions, e.Functions...), append(all.Attributes, e.Attributes...)
		all.Operators, all.Types = append(all.Operators, e.Operators...), append(all.Types, e.Types...)
		all.Relations, all.Schemas = append(all.Relations, e.Relations...), append(all.Schemas, e.Schemas...)
	}
	hazards, err := s.tx.hazards(ctx, all)
	if err == nil && lists.Every(hazards, func(h hazard) bool { return h.kind == "step" }) {
		for _, read := range reads {
			s.tx.vetted[vetting{read.Query.Main.SQL, true}] = true
		}
		return nil
	}
	// One name can fail the search, as a table in a schema that the role may not use does.
	if err != nil {
		err = s.recover(ctx)
	}
	const few = 4 // which are searched for as quickly one by one
	if err != nil || len(reads) <= few {
		return err
	}
	if err := s.Clear(ctx, reads[:len(reads)/2]); err != nil {
		return err
	}
	return s.Clear(ctx, reads[len(reads)/2:])
}

// Cleared reports whether Clear has passed a call.
func (s Series) Cleared(call Call) bool { return s.tx.vetted[vetting{call.Query.Main.SQL, true}] }

func (s Series) recover(ctx context.Context) error { return s.tx.exec(ctx, "ROLLBACK TO attempt") }
