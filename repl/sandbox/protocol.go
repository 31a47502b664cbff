package sandbox

import (
	"cogpad/repl"
	"cogpad/stdlib/disk"
	"cogpad/stdlib/event"
	"cogpad/stdlib/host"
)

// WorkerCommand is the argument that must lead the program to Serve.
const WorkerCommand = "worker"

// A confinement is the first value that a worker receives. It holds for as long as the worker lives.
type confinement struct {
	Folders []string // to read and write
	Sources []string // to read
	Memory  uint64
	Cores   int // 0 is all
}

// An opening starts a session in a worker, in place of any earlier one.
type opening struct {
	Dir, WriteTo   string
	Output         string // the folder that holds WriteTo
	Allow, Sources []string
	Scratch        string       // if set, takes writes until opEndRehearsal
	Rewind         []disk.Touch // changes that the session must not see
	Args           []string
	Params         map[string]string
	Seed           int
	ReportFiles    bool
	TrackVariables bool
	NoCompile      bool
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
	opFinish
	opPassOver // an entry that is left out of a rehearsal
	opEndRehearsal

	// These get no answer. The last two are heard while another request runs.
	opOpen
	opInterrupt
	opInput
)

type request struct {
	Op       op
	Opening  *opening
	ID       int // of the entry's record
	Entries  []repl.Entry
	Text     string
	Cursor   int
	Folders  int
	Random   *host.Position // where the random stream must stand, if not where it is
	Expected []disk.Touch   // what the entry learnt before
	Protect  string         // why existing files must stay as they are
	Names    []string       // of variables, whose states are wanted or which are to be forgotten
	Undone   []string       // files written by entries that were not run again
	Wants    event.Wants
	Warnings bool
	Input    []byte // empty at the end of input
}

// A message from the worker has one field set.
type message struct {
	Event      *event.Event
	WantsInput bool
	Started    bool // the request has arrived, so a death from now on may be its doing
	Answer     *answer
}

type answer struct {
	Failure     *repl.Error
	Problem     string // any other error
	Text        string
	Start       int
	Words       []string
	Random      host.Position // where the stream stands now
	States      repl.Fingerprints
	Changed     bool // whether the entry may have changed a variable
	Busy        bool // whether goroutines of the session are left
	Names       []repl.Name
	Interpreted []string // why hot functions were not compiled
	Parameters  []repl.Parameter
}
