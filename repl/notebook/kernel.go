// Package notebook is the front end for Jupyter: a kernel that speaks version 5.3 of its messaging protocol.
package notebook

import (
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"os"
	"strings"
	"time"

	"cogpad/internal/escape"
	"cogpad/repl"
	"cogpad/repl/batch"
	"cogpad/repl/ipynb"
	"cogpad/repl/prompt"
	"cogpad/repl/script"
	"cogpad/stdlib/event"
)

const (
	// mostQueued bounds the requests that wait behind a running cell. Any more wait in the socket.
	mostQueued = 10_000
	// stragglers is how long after a failure further cells still count as having been sent with it.
	stragglers = 50 * time.Millisecond
	// farewell is how long a shutdown waits for the running cell and for deferred calls.
	farewell = 2 * time.Second
)

type kernel struct {
	*wire
	config  prompt.Config
	outputs *outputs
	cells   *prompt.Cells
	count   int // of the cells that have run

	queue    chan request
	aborted  []request // what was sent along with a cell that failed
	shutdown chan struct{}
}

// Serve runs a kernel at the sockets that a connection file names, until it is shut down or its parent has gone.
func Serve(connectionFile string, config prompt.Config) error {
	c, err := readConnection(connectionFile)
	if err != nil {
		return err
	}
	w, err := listen(c)
	if err != nil {
		return err
	}
	defer w.close()
	k := &kernel{
		wire: w, config: config, outputs: newOutputs(w), queue: make(chan request, mostQueued),
		shutdown: make(chan struct{}),
	}
	config.Front = k.outputs
	if k.cells, err = prompt.OpenCells(config); err != nil {
		return err
	}
	leave := make(chan struct{}, 3)
	go k.serveControl(leave)
	go watchParent(leave)
	go func() {
		for r, err := w.receive(w.shell); err == nil; r, err = w.receive(w.shell) {
			k.queue <- r
		}
	}()
	closed := make(chan struct{})
	go func() {
		k.serveShell(leave)
		k.cells.Close()
		close(closed)
	}()
	<-leave
	close(k.shutdown)
	k.interrupt()
	select {
	case <-closed:
	case <-time.After(farewell): // the worker follows this process
	}
	return nil
}

// watchParent ends the kernel when the Jupyter that started it has been killed.
func watchParent(leave chan<- struct{}) {
	for parent := os.Getppid(); os.Getenv("JPY_PARENT_PID") != ""; time.Sleep(time.Second) {
		if os.Getppid() != parent {
			leave <- struct{}{}
			return
		}
	}
}

func (k *kernel) interrupt() {
	select {
	case k.config.Interrupts <- os.Interrupt:
	default:
	}
}

// serveControl answers at once, even while a cell runs.
func (k *kernel) serveControl(leave chan<- struct{}) {
	for r, err := k.receive(k.control); err == nil; r, err = k.receive(k.control) {
		k.busy(r, func() { k.manage(r, leave) })
	}
}

func (k *kernel) busy(r request, work func()) {
	k.publish(r.header, "status", object{"execution_state": "busy"})
	work()
	k.publish(r.header, "status", object{"execution_state": "idle"})
}

// manage answers the requests that may come on either channel.
func (k *kernel) manage(r request, leave chan<- struct{}) {
	switch r.kind {
	case "kernel_info_request":
		k.reply(r, object{
			"status": "ok", "protocol_version": protocolVersion,
			"implementation": "cogpad", "implementation_version": k.config.Version,
			"language_info": object{
				"name": "go", "version": k.config.Version, "mimetype": "text/x-go", "file_extension": ".cog",
				"codemirror_mode": "go", "pygments_lexer": "go",
			},
			"banner": "cogpad " + k.config.Version + ": Go, with cognitive models loaded. :help lists the commands.",
		})
	case "interrupt_request":
		k.interrupt()
		k.reply(r, object{"status": "ok"})
	case "shutdown_request":
		var content struct{ Restart bool }
		json.Unmarshal(r.content, &content)
		k.reply(r, object{"status": "ok", "restart": content.Restart})
		select {
		case leave <- struct{}{}:
		default:
		}
	}
}

func (k *kernel) serveShell(leave chan<- struct{}) {
	for {
		var r request
		aborted := len(k.aborted) > 0
		if aborted {
			r, k.aborted = k.aborted[0], k.aborted[1:]
		} else {
			select {
			case r = <-k.queue:
			case <-k.shutdown:
				return
			}
		}
		k.busy(r, func() {
			var q query
			json.Unmarshal(r.content, &q) // what it lacks stays empty
			switch r.kind {
			case "execute_request":
				if aborted {
					k.reply(r, object{"status": "aborted"})
				} else {
					k.reply(r, k.execute(r, q))
				}
			case "complete_request":
				k.reply(r, k.complete(q))
			case "inspect_request":
				k.reply(r, k.inspect(q))
			case "is_complete_request":
				k.reply(r, completeness(q.Code))
			case "history_request":
				k.reply(r, object{"status": "ok", "history": []string{}})
			case "comm_info_request":
				k.reply(r, object{"status": "ok", "comms": object{}})
			default:
				k.manage(r, leave)
			}
		})
	}
}

// A query is the content of any request about code.
type query struct {
	Code        string
	Cursor      int `json:"cursor_pos"` // in characters
	Silent      bool
	Counted     *bool `json:"store_history"`
	StopOnError *bool `json:"stop_on_error"`
}

func (k *kernel) execute(r request, q query) object {
	if !q.Silent && (q.Counted == nil || *q.Counted) {
		k.count++
	}
	k.outputs.begin(r, q.Silent)
	k.outputs.send("execute_input", object{"code": q.Code, "execution_count": k.count})
	records, err := k.cells.Run(fmt.Sprintf("In[%d]", k.count), q.Code, func(entry string) {
		if isBareValue(entry) {
			k.outputs.expectResult(max(k.count, 1))
		}
	})
	record := ipynb.Record{Files: batch.Files(records)}
	if seed := k.cells.Seed(); seed != script.UsualSeed && len(records) > 0 {
		record.Seed = &seed
	}
	k.outputs.end(record)
	if err == nil {
		return object{"status": "ok", "execution_count": k.count, "payload": []string{}, "user_expressions": object{}}
	}
	failure := describe(err)
	k.outputs.send("error", failure)
	if err := k.cells.Recover(err); err != nil {
		k.outputs.Take(event.Event{Kind: event.Error, Text: err.Error()})
	}
	k.outputs.end(ipynb.Record{})
	if !q.Silent && (q.StopOnError == nil || *q.StopOnError) {
		// The cells that were sent with this one may depend on it.
		// They are taken before the reply, which frees the next.
		for time.Sleep(stragglers); len(k.queue) > 0; {
			k.aborted = append(k.aborted, <-k.queue)
		}
	}
	failure["status"], failure["execution_count"] = "error", k.count
	return failure
}

func isBareValue(entry string) bool {
	expression, err := parser.ParseExpr(entry)
	if call, ok := expression.(*ast.CallExpr); ok {
		name, _ := call.Fun.(*ast.Ident)
		return name == nil || name.Name != "Show"
	}
	return err == nil
}

func describe(err error) object {
	report := escape.Text(strings.TrimRight(err.Error(), "\n"))
	message, _, _ := strings.Cut(report, "\n")
	if failure, ok := errors.AsType[*repl.Error](err); ok {
		message = failure.Message
	}
	return object{"ename": "Error", "evalue": message, "traceback": strings.Split(report, "\n")}
}
