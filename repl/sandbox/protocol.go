package sandbox

import (
	"cogpad/repl"
	"cogpad/stdlib/host"
)

// WorkerCommand is the argument that must lead the program to Serve.
const WorkerCommand = "worker"

// A setup is the first value that a worker receives.
type setup struct {
	Dir, WriteTo string
	Allow        []string
	Scratch      string // if set, takes writes until opEndRehearsal
	Args         []string
	Params       map[string]string
	Seed         int
	Memory       uint64
	Record       bool // whether to keep transcripts and hash the files read
}

type op int

const (
	opEval op = iota + 1
	opRunProgram
	opCheck
	opCheckProgram
	opComplete
	opDoc
	opFind
	opType
	opNames
	opUnusedParams
	opSkipDraws
	opEndRehearsal

	// These two get no answer, and are heard while another request runs.
	opInterrupt
	opInput
)

type request struct {
	Op       op
	ID       int // of the entry's record
	Entries  []repl.Entry
	Text     string
	Cursor   int
	Folders  int
	Draws    uint64
	Display  host.Display
	Warnings bool
	Input    []byte // empty at the end of input
}

// A message from the worker has one field set.
type message struct {
	Stdout, Stderr []byte
	WantsInput     bool
	Started        bool // the request has arrived, so a death from now on may be its doing
	Answer         *answer
}

type answer struct {
	Failure    *repl.Error
	Problem    string // any other error
	Text       string // for opEval, the recorded output
	Start      int
	Words      []string
	Reads      []host.Read
	Draws      uint64
	Names      []repl.Name
	Parameters []repl.Parameter
}
