package notebook

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"html"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"golang.org/x/time/rate"

	"cogpad/internal/escape"
	"cogpad/repl/ipynb"
	"cogpad/stdlib/event"
)

// Jupyter's server drops output beyond 1,000 messages or 1 MB of streams a second, taken over three seconds.
// Output is gathered into few messages, and a script that outruns these rates waits.
const (
	messagesPerSecond = 600
	bytesPerSecond    = 700_000
	gatherFor         = 30 * time.Millisecond
	mostGathered      = 64 << 10
	// Past so many values in one cell, those that come together share a display.
	mostSeparate = 100
)

const (
	textColumns     = 110
	pixelsPerColumn = 8 // on the page; pictures are drawn with twice as many, for fine screens
	quietFor        = time.Second
	redrawEvery     = 250 * time.Millisecond
)

// outputs is the front end that turns a session's events into the outputs of the cell that ran last.
type outputs struct {
	wire            *wire
	messages, bytes *rate.Limiter

	mu       sync.Mutex
	parent   json.RawMessage // the request to which outputs belong
	silent   bool
	result   int // if set, the next value is the cell's result, with this count
	shown    int
	stream   string // the name of the stream whose text is gathered
	text     strings.Builder
	values   []*event.Value // gathered likewise
	flushing *time.Timer
	progress progress
}

type progress struct {
	id           string // of its display, once there is one
	first, drawn time.Time
}

func newOutputs(w *wire) *outputs {
	return &outputs{
		wire: w, messages: rate.NewLimiter(messagesPerSecond, messagesPerSecond),
		bytes: rate.NewLimiter(bytesPerSecond, bytesPerSecond),
	}
}

func (o *outputs) Wants() event.Wants {
	return event.Wants{Width: textColumns, HTML: true, PNG: 2 * pixelsPerColumn}
}

// begin gives all further outputs to a request.
func (o *outputs) begin(r request, silent bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.flush()
	o.parent, o.silent, o.result, o.shown, o.progress = r.header, silent, 0, 0, progress{}
}

// expectResult marks the next value as the cell's result.
func (o *outputs) expectResult(count int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.result = count
}

func (o *outputs) Take(e event.Event) {
	o.mu.Lock()
	defer o.mu.Unlock()
	lines := func() string { return escape.Text(strings.TrimRight(e.Text, "\n")) + "\n" }
	switch e.Kind {
	case event.Output:
		o.write("stdout", e.Text)
	case event.ErrorOutput:
		o.write("stderr", e.Text)
	case event.Warning:
		o.write("stderr", "warning: "+lines())
	case event.Message, event.Error:
		o.write("stderr", lines())
	case event.Shown:
		o.show(e.Value)
	case event.Progress:
		o.showProgress(e)
	}
}

func (o *outputs) write(stream, text string) {
	if stream != o.stream {
		o.flush()
	}
	o.stream = stream
	o.text.WriteString(text)
	if o.text.Len() < mostGathered {
		o.flushSoon()
		return
	}
	// A character that has only begun waits for its end.
	all, end := o.text.String(), o.text.Len()
	for i := 1; i < utf8.UTFMax; i++ {
		if start := len(all) - i; utf8.RuneStart(all[start]) && !utf8.FullRuneInString(all[start:]) {
			end = start
		}
	}
	o.text.Reset()
	o.text.WriteString(all[:end])
	if o.flush(); end < len(all) {
		o.write(stream, all[end:])
	}
}

func (o *outputs) show(v *event.Value) {
	if o.shown++; o.shown <= mostSeparate || o.result > 0 || v.PNG != nil {
		o.flush()
		o.display([]*event.Value{v})
		return
	}
	if o.stream != "" || len(o.values) == 10*mostSeparate {
		o.flush()
	}
	o.values = append(o.values, v)
	o.flushSoon()
}

func (o *outputs) flushSoon() {
	if o.flushing == nil {
		o.flushing = time.AfterFunc(gatherFor, func() {
			o.mu.Lock()
			defer o.mu.Unlock()
			o.flush()
		})
	}
}

func (o *outputs) flush() {
	if o.flushing != nil {
		o.flushing.Stop()
	}
	if text := o.text.String(); text != "" {
		encoded, _ := json.Marshal(text)
		o.bytes.WaitN(context.Background(), min(len(encoded), bytesPerSecond))
		o.publish("stream", object{"name": o.stream, "text": text})
	}
	if len(o.values) > 0 {
		o.display(o.values)
	}
	o.flushing, o.stream, o.text, o.values = nil, "", strings.Builder{}, nil
}

func (o *outputs) publish(kind string, content object) {
	if !o.silent {
		o.messages.Wait(context.Background())
		o.wire.publish(o.parent, kind, content)
	}
}

// display sends one picture, or any number of other values.
func (o *outputs) display(values []*event.Value) {
	var plain, page, canonical strings.Builder
	for _, v := range values {
		plain.WriteString(v.Text)
		page.WriteString(v.HTML)
		canonical.WriteString(v.Canonical)
	}
	v := values[0]
	data := object{"text/plain": strings.TrimRight(plain.String(), "\n")}
	metadata := object{"cogpad": ipynb.Record{Canonical: canonical.String()}}
	if strings.Contains(page.String(), "<table") {
		data["text/html"] = page.String()
	}
	if v.PNG != nil {
		data["image/png"], metadata["image/png"] = v.PNG, object{"width": v.Columns * pixelsPerColumn}
	}
	kind, content := "display_data", object{"data": data, "metadata": metadata}
	if o.result > 0 && v.Canonical != "" {
		kind, content["execution_count"], o.result = "execute_result", o.result, 0
	}
	o.publish(kind, content)
	if len(v.Caption) > 0 {
		o.aside("display_data", object{"text/plain": escape.Text(strings.Join(v.Caption, "\n"))}, ipynb.Record{}, "")
	}
}

// aside sends a display that is no result. If it has an id, it can be updated.
func (o *outputs) aside(kind string, data object, record ipynb.Record, id string) {
	content := object{"data": data, "metadata": object{"cogpad": record}}
	if id != "" {
		content["transient"] = object{"display_id": id}
	}
	o.publish(kind, content)
}

// showProgress keeps one display for a cell, and only once its work has lasted a second.
func (o *outputs) showProgress(e event.Event) {
	p, now := &o.progress, time.Now()
	if p.first.IsZero() {
		p.first = now
	}
	if now.Sub(p.first) < quietFor || now.Sub(p.drawn) < redrawEvery {
		return
	}
	kind := "update_display_data"
	if p.drawn = now; p.id == "" {
		o.flush()
		kind, p.id = "display_data", rand.Text()
	}
	task, count, bar := escape.Line(e.Text), fmt.Sprint(e.Done), "<progress></progress>"
	if e.Total > 0 {
		count, bar = fmt.Sprintf("%d/%d", e.Done, e.Total), fmt.Sprintf(`<progress value="%d" max="%d"></progress>`,
			e.Done, e.Total)
	}
	o.aside(kind, object{
		"text/plain": task + "  " + count,
		"text/html":  fmt.Sprintf("<code>%s</code> %s %s", html.EscapeString(task), bar, count),
	}, ipynb.Record{}, p.id)
}

// end takes the cell's progress away, and records what it did unseen.
func (o *outputs) end(record ipynb.Record) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.flush()
	o.result = 0
	if nothing := (object{"text/plain": ""}); o.progress.id != "" {
		o.aside("update_display_data", nothing, record, o.progress.id)
	} else if record != (ipynb.Record{}) {
		o.aside("display_data", nothing, record, "")
	}
	o.progress = progress{}
}

// send publishes a message after all that has been gathered.
func (o *outputs) send(kind string, content object) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.flush()
	o.publish(kind, content)
}
