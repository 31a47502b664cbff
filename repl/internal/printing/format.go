package printing

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"cogpad/internal/mirror"
)

// fmt handles %T, %p and %w before it asks a Formatter, so for a proxy they are
// replaced by verbs that it does not know.
const (
	verbType    = '\uF8F0'
	verbPointer = '\uF8F1'
	verbWrap    = '\uF8F2'
)

var disguises = map[string]rune{"T": verbType, "p": verbPointer, "w": verbWrap}

// directive matches what follows a percent sign. Its groups are the three places
// for an argument index, each followed by what uses the argument.
var directive = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)%[#0+\- ]*(\[[^\]]*\])?(\*|\d*)(?:\.(\[[^\]]*\])?(\*|\d*))?(\[[^\]]*\])?(.)`)
})

// expand formats, and returns the numbers of the arguments that %w took.
func expand(format string, args []any, wraps bool) (text string, wrapped []int) {
	proxies := slices.Clone(args)
	var escaped any // fmt would swallow an interrupt raised inside a method
	for i, arg := range args {
		if needsHelp(arg) {
			proxies[i] = proxy{arg, wraps, &escaped}
		}
	}
	var rewritten strings.Builder
	next, copied, reordered := 0, 0, false
	for _, m := range directive().FindAllStringSubmatchIndex(format, -1) {
		group := func(n int) string {
			if m[2*n] < 0 {
				return ""
			}
			return format[m[2*n]:m[2*n+1]]
		}
		valid := true
		for place := 1; place <= 5; place += 2 {
			if index := group(place); index != "" {
				reordered = true
				if n, err := strconv.Atoi(index[1 : len(index)-1]); err == nil && 1 <= n && n <= len(args) {
					next = n - 1
				} else {
					valid = false
				}
			}
			if place < 5 && group(place+1) == "*" && next < len(args) {
				if width := mirror.Of(args[next]); width.IsValid() {
					proxies[next] = width.Data.Interface()
				}
				next++
			}
		}
		verb := group(6)
		if verb == "%" || !valid || next >= len(args) {
			continue
		}
		if verb == "w" && wraps {
			wrapped = append(wrapped, next)
			proxies[next] = proxy{args[next], wraps, &escaped}
		}
		if _, proxied := proxies[next].(proxy); proxied && disguises[verb] != 0 {
			rewritten.WriteString(format[copied:m[12]] + string(disguises[verb]))
			copied = m[13]
		}
		next++
	}
	if reordered {
		next = len(args)
	}
	text = fmt.Sprintf(rewritten.String()+format[copied:], proxies[:next]...)
	if escaped != nil {
		panic(escaped)
	}
	return text + extra(args[next:]), wrapped
}

// extra is fmt's complaint about unused arguments.
func extra(args []any) string {
	if len(args) == 0 {
		return ""
	}
	words := make([]string, len(args))
	for i, arg := range args {
		if words[i] = Sprintf("%v", arg); arg != nil {
			words[i] = Sprintf("%T=%s", arg, words[i])
		}
	}
	return "%!(EXTRA " + strings.Join(words, ", ") + ")"
}

// A proxy has fmt hand an argument back to us.
type proxy struct {
	arg     any
	wraps   bool
	escaped *any
}

func (p proxy) Format(state fmt.State, verb rune) {
	defer func() {
		if r := recover(); r != nil && *p.escaped == nil {
			*p.escaped = r
		}
	}()
	v, w := mirror.Of(p.arg), &walker{State: state}
	switch verb {
	case verbType:
		w.put('s', typeName(v.Type))
	case verbPointer:
		w.pointer(v, 'p')
	case verbWrap:
		if _, isError := mirror.Method[func() string](v, "Error"); isError && p.wraps {
			w.value(v, 'v', 0, true)
		} else {
			w.badVerb(v, 'w')
		}
	default:
		w.value(v, verb, 0, true)
	}
}
