package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"example.com/hotleaf/queries/dsn"
	"example.com/hotleaf/queries/request"
)

// addTwinFlags adds what the commands that measure fixes take.
func (f *flags) addTwinFlags(cmd *cobra.Command) {
	set := cmd.Flags()
	set.BoolVar(&f.given.Twin, "twin", false, "with --dsn, measure fixes on a twin: a local copy of the tables that the query reads")
	set.Var((*sizeFlag)(&f.given.TwinLimit), "twin-limit", "the most data to copy for a twin (default 5GB)")
	set.BoolVar(&f.given.RefreshTwin, "refresh-twin", false, "like --twin, but delete the saved twin and copy the tables again")
	set.StringVar(&f.given.Clone, "clone", "", "with --dsn, measure fixes on a disposable copy of your server, at this `DSN`")
}

func checkTwinFlags(cmd *cobra.Command, r request.Request) error {
	cloned, limited := cmd.Flags().Changed("clone"), cmd.Flags().Changed("twin-limit")
	anyGiven := r.Twin || cloned || limited
	switch {
	case anyGiven && !usesDSN(cmd):
		return errors.New("--twin, --twin-limit, --refresh-twin and --clone are for your own database, and need --dsn. Without --dsn, fixes are already measured on a temporary copy")
	case cloned && (r.Twin || limited):
		return errors.New("give either --twin or --clone, not both")
	case cloned && r.Clone == "":
		return errors.New("--clone takes the DSN of a disposable server")
	case limited && r.TwinLimit <= 0:
		return errors.New("--twin-limit must be above zero, such as 500MB or 20GB")
	case !cloned:
		return nil
	}
	_, err := dsn.Parse(r.Clone)
	if err != nil {
		return fmt.Errorf("--clone: %w", err)
	}
	return nil
}
