package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"example.com/hotleaf/queries/dsn"
	"example.com/hotleaf/queries/request"
)

// twinFlags say where fixes are measured under --dsn.
type twinFlags struct {
	wanted, refresh bool
	limit           sizeFlag
	clone           string
}

// addTwinFlags adds what the commands that measure fixes take.
func (f *flags) addTwinFlags(cmd *cobra.Command) {
	set := cmd.Flags()
	set.BoolVar(&f.twin.wanted, "twin", false, "with --dsn, copy the tables that are read to the private server, and measure cures there")
	set.Var(&f.twin.limit, "twin-limit", "the most that a twin may copy (default 5GB)")
	set.BoolVar(&f.twin.refresh, "refresh-twin", false, "as --twin, but discard the twin that is kept and copy afresh")
	set.StringVar(&f.twin.clone, "clone", "", "with --dsn, measure cures on the disposable server at this `DSN`")
}

// apply checks the flags, and puts them in the request.
func (f twinFlags) apply(cmd *cobra.Command, r *request.Request) error {
	r.Twin, r.RefreshTwin, r.TwinLimit, r.Clone = f.wanted || f.refresh, f.refresh, int64(f.limit), f.clone
	cloned, limited := cmd.Flags().Changed("clone"), cmd.Flags().Changed("twin-limit")
	switch {
	case (r.Twin || cloned || limited) && !usesDSN(cmd):
		return errors.New("--twin, --twin-limit, --refresh-twin and --clone are for your own database, and need --dsn. The private database has scratch copies")
	case cloned && (r.Twin || limited):
		return errors.New("give either --twin or --clone, not both")
	case cloned && f.clone == "":
		return errors.New("--clone takes the DSN of a disposable server")
	case limited && f.limit <= 0:
		return errors.New("--twin-limit must be above zero, such as 500MB or 20GB")
	case !cloned:
		return nil
	}
	_, err := dsn.Parse(f.clone)
	if err != nil {
		return fmt.Errorf("--clone: %w", err)
	}
	return nil
}
