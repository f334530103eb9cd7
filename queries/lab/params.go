package lab

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/hotleaf/queries/db"
)

// nullValue is how a parameter's value is given as NULL.
const nullValue = `\N`

// A Param is a parameter with the type that the server infers for it.
type Param struct{ Name, Type string }

// A MissingParamsError lists the parameters that need a value before a query can run.
type MissingParamsError struct{ Params []Param }

func (e *MissingParamsError) Error() string {
	var names []string
	for _, p := range e.Params {
		names = append(names, p.Name+" ("+p.Type+")")
	}
	return fmt.Sprintf("the query needs values for %s. Give each as --param %s=VALUE, or see the plan for any values with --generic",
		strings.Join(names[:min(len(names), 20)], ", "), e.Params[0].Name)
}

// checkParams makes sure that every parameter has a value. A generic plan can do without, if it is not run.
func (j *job) checkParams(ctx context.Context) error {
	lacks := func(name string) bool {
		_, filled := j.call.Values[name]
		_, given := j.Params[name]
		return !filled && !given
	}
	if !slices.ContainsFunc(j.Query.Main.Params, lacks) {
		return nil
	}
	if j.Generic {
		j.NoAnalyze, j.call.Values = true, nil
		j.notices = append(j.notices, "This is the generic plan. Without values for its parameters it was not run.")
		return nil
	}
	var types []string
	err := j.site.conn.Do(ctx, j.site.policy(j.Request), func(tx *db.Tx) (err error) {
		types, err = tx.ParamTypes(ctx, j.Query)
		return err
	})
	if err != nil {
		return j.place(err)
	}
	missing := &MissingParamsError{}
	for i, name := range j.Query.Main.Params {
		if lacks(name) {
			missing.Params = append(missing.Params, Param{name, types[i]})
		}
	}
	return missing
}

// mustRun is for the operations that measure. It refuses a request that checkParams has turned into an estimate.
func (r *Request) mustRun() error {
	if r.NoAnalyze {
		return fmt.Errorf("%s cannot be timed without values for its parameters. Give each as --param NAME=VALUE", r.Query.Name)
	}
	return nil
}

// applyParams lays the values that the user gave over those that hotleaf filled in.
func applyParams(values, given map[string]string) {
	maps.Copy(values, given)
	maps.DeleteFunc(values, func(_, value string) bool { return value == nullValue })
}

// place points an error at its place in the query, if it has one.
func (j *job) place(err error) error {
	if offset, ok := db.Position(err); ok {
		return j.Query.Place(err, offset)
	}
	return err
}
