package engine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/request"
)

// nullValue is how a parameter's value is given as NULL.
const nullValue = `\N`

// A Param is a parameter with the type that the server infers for it.
type Param struct{ Name, Type string }

// Describe names a parameter with its type. One that is numbered gets its $, so as not to read as a count.
func Describe(p Param) string { return sqltext.ShownParam(p.Name) + " (" + p.Type + ")" }

// A MissingParamsError lists the parameters that need a value before a query can run.
type MissingParamsError struct {
	Params  []Param
	Request request.Request // that lacks them
	// Refusal is set if the guard would not let the query run with any values. Nobody should be asked for them then.
	Refusal error
}

func (e *MissingParamsError) Unwrap() error { return e.Refusal }

func (e *MissingParamsError) Error() string {
	if e.Refusal != nil {
		return e.Refusal.Error()
	}
	names := lists.Map(e.Params, Describe)
	return fmt.Sprintf("the query needs values for %s. Give each as --param %s=VALUE, or use --generic to see the generic plan, which needs no values",
		strings.Join(names[:min(len(names), 20)], ", "), e.Params[0].Name)
}

// CheckParams makes sure that every parameter has a value. A generic plan can do without, if it is not run.
func (j *Job) CheckParams(ctx context.Context) error {
	lacks := func(name string) bool {
		_, filled := j.Call.Values[name]
		_, given := j.Params[name]
		return !filled && !given
	}
	if !slices.ContainsFunc(j.Query.Main.Params, lacks) {
		return nil
	}
	if j.Generic {
		j.NoAnalyze, j.Call.Values = true, nil
		j.Notices = append(j.Notices, "This is the generic plan. The query was not run, because its parameters have no values.")
		return nil
	}
	types, err := db.Get(ctx, j.Site.Conn, j.Site.Policy(j.Request), func(tx *db.Tx) ([]string, error) { return tx.ParamTypes(ctx, j.Query) })
	if err != nil {
		return j.Locate(err)
	}
	missing := &MissingParamsError{Request: j.Request}
	err = j.Vet(ctx)
	if _, refused := errors.AsType[*db.RefusedError](err); refused {
		missing.Refusal = err
	}
	for i, name := range j.Query.Main.Params {
		if lacks(name) {
			missing.Params = append(missing.Params, Param{name, types[i]})
		}
	}
	return missing
}

// Vet returns the guard's refusal of the job's query, if it has one. Nothing is run or planned.
func (j *Job) Vet(ctx context.Context) error {
	return j.Site.Conn.Do(ctx, j.Site.Policy(j.Request), func(tx *db.Tx) error { return tx.Vet(ctx, j.Query, j.Detail) })
}

// MustRun is for the operations that measure. It refuses a request that CheckParams has turned into an estimate.
func MustRun(r *request.Request) error {
	if r.NoAnalyze {
		return fmt.Errorf("%s cannot be timed without values for its parameters. Give each as --param NAME=VALUE", r.Query.Name)
	}
	return nil
}

// CallWith returns the job's call with the values that a workload filled in. The user's own values override them.
func (j *Job) CallWith(filled map[string]string) db.Call {
	values := request.Merge(filled, j.Params)
	maps.DeleteFunc(values, func(_, value string) bool { return value == nullValue })
	return db.Call{Query: j.Query, Values: values}
}

// params returns the values that the query ran with.
func (j *Job) params() map[string]string {
	params := map[string]string{}
	for _, name := range j.Query.Params() {
		if value, ok := j.Call.Values[name]; ok {
			params[name] = value
		} else if j.Params[name] == nullValue {
			params[name] = nullValue
		}
	}
	return params
}

// Locate points an error at its position in the query, if it has one.
func (j *Job) Locate(err error) error {
	if offset, ok := db.Position(err); ok {
		return j.Query.Place(err, offset)
	}
	return err
}
