package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
)

// withTwin adds to a refusal that a twin would run the statement.
func (a *app) withTwin(err error) error {
	if !db.NeedsTwin(err) || a.lab == nil || a.lab.IsPrivate() {
		return err
	}
	return fmt.Errorf("%w. To measure the statement on a local copy of its tables instead, use hotleaf try --twin", err)
}

// withOffers adds values from the statistics to an error for missing parameters.
func (a *app) withOffers(ctx context.Context, err error) error {
	const longestValue = 100
	missing, ok := errors.AsType[*engine.MissingParamsError](err)
	if !ok || missing.Refusal != nil || a.lab == nil {
		return err
	}
	offers := a.lab.Engine.Offers(ctx, missing.Request)
	for _, p := range missing.Params {
		var values []string
		for _, v := range offers[p.Name].Values {
			values = append(values, units.Clip(v.Text, longestValue)+" ("+v.About+")")
		}
		if values != nil {
			err = fmt.Errorf("%w\n  %s is for %s: %s", err, p.Name, offers[p.Name].Column, strings.Join(values, "; "))
		}
	}
	return err
}
