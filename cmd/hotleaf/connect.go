package main

import (
	"os"

	"github.com/spf13/cobra"
)

const dsnVariable = "HOTLEAF_DSN"

// ignoreDSNFlag lets a command that only ever uses the private database be given --dsn, as an alias may.
func (*flags) ignoreDSNFlag(cmd *cobra.Command) {
	cmd.PersistentFlags().String("dsn", "", "ignored")
	_ = cmd.PersistentFlags().MarkHidden("dsn") // the flag exists
}

// usesDSN reports whether the command is for the user's own database. An empty --dsn leaves it all to the PG* variables.
func usesDSN(cmd *cobra.Command) bool {
	return cmd.Flags().Changed("dsn") || os.Getenv(dsnVariable) != ""
}
