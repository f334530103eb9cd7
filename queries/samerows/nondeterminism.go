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

// An excuse returns a verdict if both answers may be right, and otherwise nil.
type excuse func(*mismatch, context.Context) (*Verdict, error)

// excuse looks for a freedom of the first query that accounts for a mismatch. Without one, the rows are Different.
func (c *checker) excuse(ctx context.Context, other db.Call, theirs digest) Verdict {
	m := &mismatch{checker: c, other: other, theirs: theirs}
	excuses := []excuse{(*mismatch).unsteady}
	if theirs.rows == c.digest.rows {
		excuses = []excuse{(*mismatch).describe, (*mismatch).ties, (*mismatch).rounding, (*mismatch).gathered, (*mismatch).picked, (*mismatch).unsteady}
	}
	for _, try := range excuses {
		var v *Verdict
		err := c.tx.Attempt(ctx, func() (err error) {
			v, err = try(m, ctx)
			return err
		})
		if err != nil {
			return Verdict{Reason: "the rows differ, and the check for ties failed", Failure: err, Mismatch: true}
		}
		if v != nil {
			return *v
		}
	}
	return Verdict{Outcome: Different, Mismatch: true}
}

func doubt(reason string) *Verdict { return &Verdict{Reason: reason, Mismatch: true} }

// describe is no excuse, but the others need the columns.
func (m *mismatch) describe(ctx context.Context) (*Verdict, error) {
	sql := "SELECT q.* FROM (SELECT) AS one LEFT JOIN (SELECT * FROM " + enclosed(m.first.Query.Main.SQL) + " AS q LIMIT 0) AS q ON true"
	return nil, m.tx.Fetch(ctx, calling(sql, m.first), func(row pgx.CollectableRow) error {
		m.columns = slices.Clone(row.FieldDescriptions())
		return nil
	})
}

// ties asks whether the other's rows, in their order, are an answer that the first's ORDER BY and LIMIT permit.
func (m *mismatch) ties(ctx context.Context) (*Verdict, error) {
	sameBag := m.theirs.bag == m.digest.bag
	if !m.latitude.Cut && !sameBag {
		return nil, nil
	}
	names := make([]string, len(m.columns))
	for i, column := range m.columns {
		names[i] = column.Name
	}
	page, written := m.latitude.WithTies(names, m.digest.rows)
	if !written {
		return doubt("the rows differ, and hotleaf cannot tell whether ties account for that"), nil
	}
	misplaced, err := m.misplaced(ctx, page)
	switch {
	case err != nil || misplaced > 0:
		return nil, err
	case sameBag:
		return &Verdict{Outcome: Same, Reason: "rows that tie come in another order"}, nil
	case m.latitude.Ordered:
		return doubt("ties under LIMIT or OFFSET let each side keep other rows. Add a unique column to ORDER BY"), nil
	default:
		return doubt("LIMIT or OFFSET without ORDER BY lets each side keep other rows"), nil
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
	return doubt("they differ only in the last digits of floating-point numbers, which depend on the order of a sum"), nil
}

func (m *mismatch) agreeAgain(ctx context.Context, one, another db.Call) (bool, error) {
	a, err := m.digestOf(ctx, one)
	if err != nil {
		return false, err
	}
	b, err := m.digestOf(ctx, another)
	return m.agree(a, b), err
}

// gathered allows for values that are strung together in another order, which leaves the text as long as it was.
func (m *mismatch) gathered(context.Context) (*Verdict, error) {
	if !m.latitude.Gathers || m.theirs.length != m.digest.length || m.theirs.bag == m.digest.bag {
		return nil, nil
	}
	return doubt("an aggregate without ORDER BY may string its values together in any order"), nil
}

// picked settles the ties inside the first query both ways, to see whether they decide its rows.
func (m *mismatch) picked(ctx context.Context) (*Verdict, error) {
	if !m.latitude.Picks {
		return nil, nil
	}
	tied := doubt("ties under DISTINCT ON, row_number or a subquery's LIMIT let each side keep other rows")
	up, down := m.latitude.TiesBroken(false), m.latitude.TiesBroken(true)
	if m.latitude.PicksAny || up == "" || down == "" {
		return tied, nil
	}
	agreed, err := m.agreeAgain(ctx, calling(up, m.first), calling(down, m.first))
	if err != nil || agreed {
		return nil, err
	}
	return tied, nil
}

// unsteady finds what the text does not show, such as random() in a view, by running the first query again.
func (m *mismatch) unsteady(ctx context.Context) (*Verdict, error) {
	again, err := m.digestOf(ctx, m.first)
	if err != nil || again.bag == m.digest.bag {
		return nil, err
	}
	return doubt("the first side gives other rows each time that it runs"), nil
}
