package main

import "github.com/spf13/cobra"

// PLACEHOLDER: overwrite this file.
func (a *app) indexesCommand() *cobra.Command { return &cobra.Command{Use: "indexes"} }
