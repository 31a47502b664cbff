package sandbox

import (
	"io"
	"sync"
	"sync/atomic"

	"cogpad/stdlib/event"
	"cogpad/stdlib/host"
)

// chunkBytes bounds one message of a script's input or output.
const chunkBytes = 64 << 10

// A front stands in a worker for the supervisor's front end.
type front struct {
	link  *link
	wants atomic.Pointer[event.Wants]
	input chan []byte
}

func (f *front) Wants() event.Wants {
	if wants := f.wants.Load(); wants != nil {
		return *wants
	}
	return event.Wants{}
}

// Take buffers nothing, so that what a script prints before a crash is seen.
func (f *front) Take(e event.Event) {
	for (e.Kind == event.Output || e.Kind == event.ErrorOutput) && len(e.Text) > chunkBytes {
		f.link.send(message{Event: &event.Event{Kind: e.Kind, Text: e.Text[:chunkBytes]}})
		e.Text = e.Text[chunkBytes:]
	}
	f.link.send(message{Event: &e})
}

// An input asks the supervisor for standard input only when a script reads it.
type input struct {
	*front
	host *host.Host

	mu     sync.Mutex
	asked  bool
	unread []byte
}

func (in *input) Read(p []byte) (int, error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if len(in.unread) == 0 {
		if !in.asked {
			in.asked = true
			in.link.send(message{WantsInput: true})
		}
		ctx := in.host.Context()
		select {
		case in.unread = <-in.input:
			in.asked = false
		case <-ctx.Done():
			return 0, ctx.Err()
		}
		if len(in.unread) == 0 {
			return 0, io.EOF
		}
	}
	n := copy(p, in.unread)
	in.unread = in.unread[n:]
	return n, nil
}
