package assume_test

import (
	"context"
	"errors"
	"fmt"
	"go/version"
	"math"
	"os"
	"os/exec"
	"reflect"
	"regexp"
	"runtime"
	"runtime/pprof"
	"strings"
	"testing"
	"unsafe"

	"github.com/traefik/yaegi/interp"

	"cogpad/repl/internal/assume"
)

func holds(t *testing.T, condition bool, assumption string) {
	t.Helper()
	if !condition {
		t.Fatalf("under %s it no longer holds that %s", runtime.Version(), assumption)
	}
}

func TestTheModuleIsWhatWeStudied(t *testing.T) {
	module, err := os.ReadFile("../../../go.mod")
	if err != nil {
		t.Fatal(err)
	}
	oldest := "go" + string(regexp.MustCompile(`(?m)^go (\S+)`).FindSubmatch(module)[1])
	holds(t, version.Lang(oldest) == assume.Language, "scripts have the language of the oldest Go that builds cogpad")
	holds(t, strings.Contains(string(module), "traefik/yaegi v0.16.1"), "yaegi has the version whose traps we avoid")
}

func TestSlicesAndStrings(t *testing.T) {
	numbers, text := make([]int, 2, 5), "abc"
	header := *(*assume.Slice)(unsafe.Pointer(&numbers))
	holds(t, header == assume.Slice{Data: unsafe.Pointer(&numbers[0]), Len: 2, Cap: 5}, "a slice is three words")
	header = assume.Slice{Data: unsafe.Pointer(unsafe.StringData(text)), Len: 2}
	holds(t, *(*string)(unsafe.Pointer(&header)) == "ab", "a string starts as a slice does")

	defer func() {
		holds(t, strings.Contains(fmt.Sprint(recover()), "out of range"), "nothing larger than MaxAllocation is made")
	}()
	tooMany := assume.MaxAllocation + 1
	runtime.KeepAlive(make([]byte, tooMany))
}

func TestInterfaces(t *testing.T) {
	n := 7
	for _, x := range []any{
		1, 2.5, "text", []int{1}, [2]int{1, 2}, uintptr(3), struct{ a, b *int }{&n, &n},
		&n, map[int]int{1: 2}, make(chan int), [1]*int{&n}, struct{ p *int }{&n},
		struct {
			_ struct{}
			p *int
		}{p: &n},
	} {
		typ := reflect.TypeOf(x)
		memory := reflect.New(typ)
		memory.Elem().Set(reflect.ValueOf(x))
		data := memory.UnsafePointer()
		if assume.IsDirect(typ) {
			data = *(*unsafe.Pointer)(data)
		}
		var built any
		*assume.InterfaceAt(&built) = assume.Interface{Type: assume.TypeWord(typ), Data: data}
		holds(t, reflect.DeepEqual(built, x), fmt.Sprintf("an interface holding a %T is its type and its data", x))
	}
	err := errors.New("held")
	*(*any)(unsafe.Pointer(&err)) = nil
	holds(t, err == nil && unsafe.Sizeof(err) == unsafe.Sizeof(any(nil)), "all nil interfaces are alike")
}

type maker struct{ calls int }

func (m *maker) call([]reflect.Value) []reflect.Value  { m.calls++; return nil }
func (m *maker) other([]reflect.Value) []reflect.Value { m.calls--; return nil }

func TestMadeFunctionsAreRecognised(t *testing.T) {
	made, mine := assume.MakerOf[maker](new(maker).call), new(maker)
	receiver := func(fn reflect.Value) *maker { return made.Receiver(assume.FuncPointer(fn)) }
	signature := reflect.TypeFor[func(string, float64)]()
	holds(t, receiver(reflect.MakeFunc(signature, mine.call)) == mine, "a made function leads to its receiver")
	holds(t, receiver(reflect.MakeFunc(signature, mine.other)) == nil, "another method's function does not")
	holds(t, receiver(reflect.ValueOf(math.Abs)) == nil, "a compiled function does not")
}

func TestFunctionsAreCalledByTheKindsOfTheirArguments(t *testing.T) {
	fn := assume.FuncPointer(reflect.ValueOf(func(p *int, xs []float64) float64 { return xs[*p] }))
	call, xs := *(*func(unsafe.Pointer, []byte) float64)(unsafe.Pointer(&fn)), []float64{1.5, 2.5}
	got := call(unsafe.Pointer(new(1)), *(*[]byte)(unsafe.Pointer(&xs)))
	holds(t, got == 2.5, "all pointers, and all slices, are passed alike")
}

func TestGoroutinesKnowTheirNumbers(t *testing.T) {
	stack := make([]byte, 64)
	runtime.Stack(stack, false)
	heading := fmt.Sprintf("goroutine %d [", assume.Goroutine())
	holds(t, strings.HasPrefix(string(stack), heading), "package goid finds a goroutine's number")
}

func TestACrashShowsTheLabelsOfItsGoroutine(t *testing.T) {
	if os.Getenv("COGPAD_TEST_CRASH") != "" {
		pprof.Do(t.Context(), pprof.Labels("about", "x", "entry", "17"), func(context.Context) {
			go panic("crash")
		})
		pprof.Do(t.Context(), pprof.Labels("entry", "18"), func(context.Context) { select {} })
	}
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), "COGPAD_TEST_CRASH=1", assume.ShowLabels, "GOTRACEBACK=all")
	dump, err := child.CombinedOutput()
	holds(t, assume.CrashLabel(string(dump), "entry") == "17", fmt.Sprintf("we can read this crash: %v\n%s", err, dump))
	holds(t, assume.CrashLabel(string(dump), "try") == "", "an absent label is empty")
}

func TestYaegisStepsRunOnOurFrames(t *testing.T) {
	type marker int
	hooked := 0
	engine := interp.New(interp.Options{})
	err := errors.Join(
		engine.Use(interp.Exports{"rt/rt": {"Marker": reflect.ValueOf((*marker)(nil))}}),
		engine.Use(assume.ConversionHooks(map[reflect.Type]func(src, dest reflect.Value){
			reflect.TypeFor[marker](): func(src, _ reflect.Value) { hooked = int(src.Int()) },
		})),
	)
	if err != nil {
		t.Fatal(err)
	}
	program, err := engine.Compile(`package flat
		import "rt"
		func Run(n int) { goto Start; var x float64; Start: x = x * x; rt.Marker(n) }`)
	if err == nil {
		_, err = engine.Execute(program)
	}
	if err != nil {
		t.Fatal(err)
	}
	steps := assume.StepsOf(program)
	holds(t, steps.Slots[0].Kind() == reflect.Int && steps.Slots[1].Kind() == reflect.Float64,
		"yaegi's slots are the parameters and then the variables")
	data := make([]reflect.Value, len(steps.Slots))
	for i, slot := range steps.Slots {
		data[i] = reflect.New(slot).Elem()
	}
	x := 1.5
	data[0], data[1] = reflect.ValueOf(new(4)).Elem(), reflect.ValueOf(&x).Elem()
	for frame, next := steps.NewFrame(data), steps.Start; next != nil; {
		next = next(frame)
	}
	holds(t, x == 2.25, "yaegi's steps compute in our memory")
	holds(t, hooked == 4, "yaegi calls its hook on conversions")
}
