package parse

import (
	"bytes"
	"errors"

	"go.yaml.in/yaml/v4"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/lazyregexp"
)

// readYAML reads one document, which ends where prose or the next plan begins.
func readYAML(data []byte) ([]*plan.Plan, int, error) {
	block, size := yamlBlock(data)
	var document yaml.Node
	if err := yaml.Unmarshal(block, &document); err != nil {
		return nil, 0, explainYAMLError(block, err)
	}
	root, err := yamlField(&document, 0)
	if err != nil {
		return nil, 0, err
	}
	plans, err := plansIn(root.Items)
	return plans, size, err
}

var (
	yamlEntry    = lazyregexp.New(`^\s*(- |[A-Z][\w /-]*:( |\n|$))`)
	yamlDeeper   = lazyregexp.New(`^\s*\S.*\n\s+(- )?[A-Z][\w /-]*: ("|\d|true|false|\n)`)
	yamlPlanLine = lazyregexp.New(`^(- )?(Plan|Node Type):`)
)

// yamlBlock returns the lines of the first document without their shared margin, and their size in data.
func yamlBlock(data []byte) (block []byte, size int) {
	margin := data[:len(data)-len(bytes.TrimLeft(data, " \t"))]
	isList := data[len(margin)] == '-'
	hasTree, afterBlank := false, false
	for whole := range bytes.Lines(data) {
		line, inMargin := bytes.CutPrefix(whole, margin)
		blank := len(bytes.TrimSpace(line)) == 0
		isIndented := inMargin && !blank && line[0] == ' '
		mayBeNextKey := inMargin && !isList && !afterBlank
		switch {
		case blank:
			line = []byte{'\n'}
		case isIndented && (!afterBlank || yamlEntry().Match(line)):
		case hasTree && yamlStart().Match(data[size:]):
			return block, size
		case size == 0, mayBeNextKey && yamlEntry().Match(line):
			hasTree = hasTree || yamlPlanLine().Match(line)
		case !yamlDeeper().Match(data[size:]) || afterBlank && yamlStart().Match(data[size+len(whole):]):
			return block, size
		}
		// A stray line with more of the plan below it stays in, so that it is reported.
		block, size, afterBlank = append(block, line...), size+len(whole), blank
	}
	return block, size
}

func yamlField(n *yaml.Node, depth int) (plan.Field, error) {
	if depth > maxNesting {
		return plan.Field{}, errTooDeep
	}
	// Aliases are not followed. The server prints none, and they can multiply a document's size.
	if n.Kind == yaml.AliasNode {
		return plan.Field{}, &Error{Line: n.Line, Problem: "the YAML has an alias, which EXPLAIN never prints. Copy the plan again"}
	}
	if n.Kind == yaml.ScalarNode && (n.Value != "" || n.Style != 0) {
		return plan.Field{Value: n.Value}, nil
	}
	f := plan.Field{Items: plan.Fields{}}
	for i := 0; i < len(n.Content); i++ {
		key := ""
		if n.Kind == yaml.MappingNode {
			key = n.Content[i].Value
			i++
		}
		item, err := yamlField(n.Content[i], depth+1)
		if err != nil {
			return f, err
		}
		item.Key = key
		f.Items = append(f.Items, item)
	}
	return f, nil
}

func explainYAMLError(block []byte, err error) error {
	line, cause := lineAt(block, len(bytes.TrimRight(block, " \n"))), err.Error()
	if failure, ok := errors.AsType[*yaml.LoadError](err); ok {
		line, cause = min(line, max(failure.Mark.Line, 1)), failure.Message
	}
	return &Error{Line: line, Problem: "the YAML is broken: " + cause + ". If it was cut off, edited or wrapped by a terminal, copy it again"}
}
