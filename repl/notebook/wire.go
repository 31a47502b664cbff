package notebook

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/go-zeromq/zmq4"
)

const (
	protocolVersion = "5.3"
	delimiter       = "<IDS|MSG>"
)

// A connection is the file in which Jupyter says where the kernel must listen, and how messages are signed.
type connection struct {
	Transport string
	IP        string
	Shell     int `json:"shell_port"`
	Control   int `json:"control_port"`
	IOPub     int `json:"iopub_port"`
	Stdin     int `json:"stdin_port"`
	Heartbeat int `json:"hb_port"`
	Key       string
	Scheme    string `json:"signature_scheme"`
}

func readConnection(path string) (c connection, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return c, err
	}
	switch err := json.Unmarshal(text, &c); {
	case err != nil:
		return c, fmt.Errorf("%s is not a connection file: %w", path, err)
	case c.Transport != "tcp" && c.Transport != "ipc":
		return c, fmt.Errorf("%s asks for the transport %q; expected tcp or ipc", path, c.Transport)
	case c.IP == "":
		return c, fmt.Errorf("%s names no address to listen at", path)
	case c.Key != "" && c.Scheme != "hmac-sha256":
		return c, fmt.Errorf("%s asks for the signature scheme %q; expected hmac-sha256", path, c.Scheme)
	}
	return c, nil
}

func (c connection) endpoint(port int) string {
	if c.Transport == "ipc" {
		return fmt.Sprintf("ipc://%s-%d", c.IP, port)
	}
	return "tcp://" + net.JoinHostPort(c.IP, strconv.Itoa(port))
}

// A wire is the kernel's sockets, over which it exchanges signed messages.
type wire struct {
	shell, control, iopub, stdin, heartbeat zmq4.Socket

	key     []byte
	session string
	mu      sync.Mutex
	seen    map[string]bool // signatures, so that no message can be played twice
}

func listen(c connection) (*wire, error) {
	ctx, quiet := context.Background(), zmq4.WithLogger(log.New(io.Discard, "", 0))
	w := &wire{
		shell: zmq4.NewRouter(ctx, quiet), control: zmq4.NewRouter(ctx, quiet), stdin: zmq4.NewRouter(ctx, quiet),
		heartbeat: zmq4.NewRouter(ctx, quiet), iopub: zmq4.NewPub(ctx, quiet),
		key: []byte(c.Key), session: rand.Text(), seen: map[string]bool{},
	}
	// Past any limit on its queue the socket would drop messages. The publisher keeps the queue short.
	err := w.iopub.SetOption(zmq4.OptionHWM, 0)
	ports := []int{c.Shell, c.Control, c.IOPub, c.Stdin, c.Heartbeat}
	for i, socket := range w.sockets() {
		err = errors.Join(err, socket.Listen(c.endpoint(ports[i])))
	}
	if err != nil {
		w.close()
		return nil, err
	}
	go func() {
		for {
			ping, err := w.heartbeat.Recv()
			if err != nil {
				return
			}
			w.heartbeat.Send(ping)
		}
	}()
	return w, nil
}

func (w *wire) sockets() []zmq4.Socket {
	return []zmq4.Socket{w.shell, w.control, w.iopub, w.stdin, w.heartbeat}
}

func (w *wire) close() {
	for _, socket := range w.sockets() {
		socket.Close()
	}
}

type header struct {
	ID       string `json:"msg_id"`
	Session  string `json:"session"`
	Username string `json:"username"`
	Date     string `json:"date"`
	Type     string `json:"msg_type"`
	Version  string `json:"version"`
}

// A request is a message whose signature is right.
type request struct {
	kind    string
	header  json.RawMessage
	content json.RawMessage
	socket  zmq4.Socket
	route   [][]byte
}

func (w *wire) sign(parts [][]byte) []byte {
	if len(w.key) == 0 {
		return nil
	}
	mac := hmac.New(sha256.New, w.key)
	for _, part := range parts {
		mac.Write(part)
	}
	return hex.AppendEncode(nil, mac.Sum(nil))
}

// receive returns a socket's next sound request, and ignores all else. It fails once the socket is closed.
func (w *wire) receive(socket zmq4.Socket) (request, error) {
	for {
		message, err := socket.Recv()
		if err != nil {
			return request{}, err
		}
		frames := message.Frames
		at := slices.IndexFunc(frames, func(frame []byte) bool { return bytes.Equal(frame, []byte(delimiter)) })
		if at < 0 || len(frames) < at+6 {
			continue
		}
		var h header
		if parts := frames[at+2 : at+6]; w.admits(frames[at+1], parts) && json.Unmarshal(parts[0], &h) == nil {
			return request{h.Type, parts[0], parts[3], socket, frames[:at]}, nil
		}
	}
}

func (w *wire) admits(signature []byte, parts [][]byte) bool {
	if len(w.key) == 0 {
		return true
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if !hmac.Equal(signature, w.sign(parts)) || w.seen[string(signature)] {
		return false
	}
	w.seen[string(signature)] = true
	return true
}

// An object is the content of a message. Its values are whatever JSON can hold.
type object = map[string]any

func (w *wire) send(socket zmq4.Socket, route [][]byte, parent json.RawMessage, kind string, content object) {
	// Strings, numbers and lists of them can always be encoded.
	head, _ := json.Marshal(header{
		rand.Text(), w.session, "cogpad", time.Now().UTC().Format("2006-01-02T15:04:05.000000Z"), kind, protocolVersion,
	})
	body, _ := json.Marshal(content)
	if parent == nil {
		parent = []byte("{}")
	}
	parts := [][]byte{head, parent, []byte("{}"), body}
	socket.Send(zmq4.NewMsgFrom(slices.Concat(route, [][]byte{[]byte(delimiter), w.sign(parts)}, parts)...))
}

func (w *wire) reply(r request, content object) {
	w.send(r.socket, r.route, r.header, r.kind[:len(r.kind)-len("request")]+"reply", content)
}

func (w *wire) publish(parent json.RawMessage, kind string, content object) {
	w.send(w.iopub, [][]byte{[]byte(kind)}, parent, kind, content)
}
