// Tonotebook turns pages of the manual into notebooks, whose cells have not been run.
//
//	go run ./tools/tonotebook FOLDER PAGE.md...
//
// Their links work where FOLDER is beside docs.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"cogpad/internal/transcript"
)

func main() {
	if len(os.Args) < 3 {
		log.Fatal("usage: tonotebook FOLDER PAGE.md...")
	}
	for _, path := range os.Args[2:] {
		if err := convert(path, os.Args[1]); err != nil {
			log.Fatal(err)
		}
	}
}

// An object holds whatever JSON can.
type object = map[string]any

var pageLink = regexp.MustCompile(`\]\(([\w-]+\.(?:md|png|cog))`)

func convert(path, folder string) error {
	page, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var cells []object
	for _, part := range transcript.Split(string(page)) {
		cell := object{"id": fmt.Sprint("cell-", len(cells)), "metadata": object{}}
		if prose := strings.TrimSpace(part.Prose); prose != "" {
			cell["cell_type"], cell["source"] = "markdown", pageLink.ReplaceAllString(prose, "](../docs/$1")
		} else if part.Input != "" {
			cell["cell_type"], cell["source"] = "code", strings.TrimSpace(part.Input)
			cell["execution_count"], cell["outputs"] = nil, []object{}
		} else {
			continue
		}
		cells = append(cells, cell)
	}
	text, err := json.MarshalIndent(object{
		"nbformat": 4, "nbformat_minor": 5, "cells": cells,
		"metadata": object{"kernelspec": object{"name": "cogpad", "display_name": "cogpad", "language": "go"}},
	}, "", " ")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	name := strings.TrimSuffix(filepath.Base(path), ".md") + ".ipynb"
	return os.WriteFile(filepath.Join(folder, name), append(text, '\n'), 0o666)
}
