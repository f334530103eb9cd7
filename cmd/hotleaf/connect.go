package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/lab"
)

const dsnVariable = "HOTLEAF_DSN"

func (f *flags) addDSNFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.dsn, "dsn", "", "your own database: a URL, keywords or service=NAME ($"+dsnVariable+")")
}

// ignoreDSNFlag lets a command that only ever uses the private database be given --dsn, as an alias may.
func (*flags) ignoreDSNFlag(cmd *cobra.Command) {
	cmd.PersistentFlags().String("dsn", "", "ignored")
	_ = cmd.PersistentFlags().MarkHidden("dsn") // the flag exists
}

// usesDSN reports whether the command is for the user's own database. An empty --dsn leaves it all to the PG* variables.
func usesDSN(cmd *cobra.Command) bool {
	return cmd.Flags().Changed("dsn") || os.Getenv(dsnVariable) != ""
}

// request checks the flags and opens the lab, which connects to nothing yet.
func (a *app) request(cmd *cobra.Command) (lab.Request, error) {
	if !usesDSN(cmd) {
		a.lab = lab.Private(&a.sandbox)
		return a.flags.request(cmd)
	}
	f := &a.flags
	if f.dataset != "" || f.indexes != "" || f.rows != "" || f.mix != "" {
		return lab.Request{}, usage(errors.New("--dataset, --rows, --mix and --indexes are for the private database, and do not go with --dsn or " +
			dsnVariable + ". hotleaf never seeds yours, or changes its indexes"))
	}
	dsn := f.dsn
	if !cmd.Flags().Changed("dsn") {
		dsn = os.Getenv(dsnVariable)
	}
	config, err := db.ParseDSN(dsn)
	if err != nil {
		return lab.Request{}, usage(err)
	}
	a.lab = lab.Own(config)
	r, err := f.request(cmd)
	r.Data, r.Warmups = lab.Data{}, f.warmups
	return r, err
}
