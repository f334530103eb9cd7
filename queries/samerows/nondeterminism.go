package samerows

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"

	"example.com/hotleaf/queries/db"
)

// A mismatch is two answers that differ.
type mismatch struct {
	*checker
	other   db.Call
	theirs  digest
	columns []pgconn.FieldDescription // of the first
}

// A nondeterminismTest looks for one way in which a query may give different rows, all of them right.
// It returns a verdict if that accounts for the mismatch, and otherwise nil.
type nondeterminismTest func(*mismatch, context.Context) (*Verdict, error)

// explainMismatch looks for nondeterminism in the first query that accounts for a mismatch. Without one, the rows are Different.
func (c *checker) explainMismatch(ctx context.Context, other db.Call, theirs digest) Verdict {
	m := &mismatch{checker: c, other: other, theirs: theirs}
	tests := []nondeterminismTest{(*mismatch).unrepeatable}
	if theirs.rows == c.digest.rows {
		tests = []nondeterminismTest{(*mismatch).readColumns, (*mismatch).ties, (*mismatch).rounding, (*mismatch).unorderedAggregate, (*mismatch).innerTies, (*mismatch).unrepeatable}
	}
	for _, try := range tests {
		var v *Verdict
		err := c.tx.Attempt(ctx, func() (err error) {
			v, err = try(m, ctx)
			return err
		})
		if err != nil {
			return Verdict{Reason: "the rows differ, and an error stopped the check for rows with equal sort keys", Failure: err, Mismatch: true}
		}
		if v != nil {
			return *v
		}
	}
	return Verdict{Outcome: Different, Mismatch: true}
}

func inconclusive(reason string) *Verdict { return &Verdict{Reason: reason, Mismatch: true} }

// readColumns reads the first query's columns for the tests that follow it, and never gives a verdict.
func (m *mismatch) readColumns(ctx context.Context) (*Verdict, error) {
	sql := "SELECT q.* FROM (SELECT) AS one LEFT JOIN (SELECT * FROM " + parenthesized(m.first.Query.Main.SQL) + " AS q LIMIT 0) AS q ON true"
	return nil, m.tx.Fetch(ctx, callWithValues(sql, m.first), func(row pgx.CollectableRow) error {
		m.columns = slices.Clone(row.FieldDescriptions())
		return nil
	})
}

// ties asks whether the other's rows, in their order, are an answer that the first's ORDER BY and LIMIT permit.
func (m *mismatch) ties(ctx context.Context) (*Verdict, error) {
	sameBag := m.theirs.bag == m.digest.bag
	if !m.nondeterminism.Cut && !sameBag {
		return nil, nil
	}
	names := make([]string, len(m.columns))
	for i, column := range m.columns {
		names[i] = column.Name
	}
	page, written := m.nondeterminism.WithTies(names, m.digest.rows)
	if !written {
		return inconclusive("the rows differ, and hotleaf cannot tell whether rows with equal sort keys are the cause"), nil
	}
	misplaced, err := m.misplaced(ctx, page)
	switch {
	case err != nil || misplaced > 0:
		return nil, err
	case sameBag:
		return &Verdict{Outcome: Same, Reason: "rows with equal sort keys come in another order"}, nil
	case m.nondeterminism.Ordered:
		return inconclusive("some rows have equal sort keys, so LIMIT or OFFSET can keep different rows in each query. Add a unique column to ORDER BY"), nil
	default:
		return inconclusive("LIMIT or OFFSET without ORDER BY can keep different rows in each query"), nil
	}
}

// rounding allows for a sum of floats, whose last digits depend on the order of its terms.
func (m *mismatch) rounding(ctx context.Context) (*Verdict, error) {
	isFloat := func(c pgconn.FieldDescription) bool {
		return c.DataTypeOID == pgtype.Float4OID || c.DataTypeOID == pgtype.Float8OID
	}
	if !slices.ContainsFunc(m.columns, isFloat) {
		return nil, nil
	}
	// That leaves 11 digits of a double and 2 of a real, until the attempt is rolled back.
	_, err := db.Select(ctx, m.tx, pgx.RowTo[string], "SELECT pg_catalog.set_config('extra_float_digits', '-4', true)")
	if err != nil {
		return nil, err
	}
	agreed, err := m.agreeAgain(ctx, m.first, m.other)
	if err != nil || !agreed {
		return nil, err
	}
	return inconclusive("the rows differ only in the last digits of floating-point numbers. Those digits depend on the order in which values are added"), nil
}

func (m *mismatch) agreeAgain(ctx context.Context, one, another db.Call) (bool, error) {
	a, err := m.digestOf(ctx, one)
	if err != nil {
		return false, err
	}
	b, err := m.digestOf(ctx, another)
	return m.agree(a, b), err
}

// unorderedAggregate allows for an aggregate such as string_agg that joins its values in another order, which leaves each row the characters that it had.
func (m *mismatch) unorderedAggregate(ctx context.Context) (*Verdict, error) {
	if !m.nondeterminism.Gathers || m.theirs.length != m.digest.length || m.theirs.bag == m.digest.bag {
		return nil, nil
	}
	alike, err := m.haveSameCharacters(ctx)
	if err != nil || !alike {
		return nil, err
	}
	return inconclusive("an aggregate without ORDER BY may combine its values in any order"), nil
}

// innerTies breaks the ties inside the first query, such as those of DISTINCT ON, in both directions, to see whether they decide its rows.
func (m *mismatch) innerTies(ctx context.Context) (*Verdict, error) {
	if !m.nondeterminism.Picks {
		return nil, nil
	}
	tied := inconclusive("some rows have equal sort keys, so DISTINCT ON, row_number or a subquery's LIMIT can keep different rows in each query")
	up, down := m.nondeterminism.TiesBroken(false), m.nondeterminism.TiesBroken(true)
	if m.nondeterminism.PicksAny || up == "" || down == "" {
		return tied, nil
	}
	agreed, err := m.agreeAgain(ctx, callWithValues(up, m.first), callWithValues(down, m.first))
	if err != nil || agreed {
		return nil, err
	}
	return tied, nil
}

// unrepeatable finds what the text does not show, such as random() in a view, by running the first query again.
func (m *mismatch) unrepeatable(ctx context.Context) (*Verdict, error) {
	again, err := m.digestOf(ctx, m.first)
	if err != nil || again.bag == m.digest.bag {
		return nil, err
	}
	return inconclusive("the first query returns different rows each time it runs"), nil
}
