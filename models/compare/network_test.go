package compare

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"cogpad/models/magnitude"

	"gonum.org/v1/gonum/floats"
)

func TestHooksThatChangeNothing(t *testing.T) {
	want := run(trained(Paper()), 5, 1)
	for name, change := range map[string]func(*Params){
		"NoisyEncoding": func(p *Params) { p.NoisyEncoding = magnitude.UnitNoise(p.Encoding, 0) },
		"Start":         func(p *Params) { p.Start = func(Pair, *rand.Rand) Nodes { return Nodes{} } },
		"Input":         func(p *Params) { p.Input = func(m Moment) Nodes { return m.DriveOf(m.Pair) } },
		"Update":        func(p *Params) { p.Update = Moment.Next },
		"Squash":        func(p *Params) { p.Squash = func(x float64) float64 { return 2/(1+math.Exp(-4*x)) - 1 } },
		"Frequency":     func(p *Params) { p.Frequency = func(float64) float64 { return 8 } },
		"Stop": func(p *Params) {
			p.Stop = func(m Moment) Choice {
				if math.Abs(m.Activation.Left-m.Activation.Right) < 0.5 {
					return None
				}
				return Larger.Answer(Pair(m.Activation))
			}
		},
	} {
		if !slices.Equal(run(trained(changed(change)), 5, 1), want) {
			t.Errorf("%s changed the cells", name)
		}
	}
}

func TestHooksTakeEffect(t *testing.T) {
	respond := func(change func(*Params)) Response {
		p := changed(change)
		p.Noise = 0
		return trained(p).Respond(Pair{3, 7}, rand.New(new(rand.PCG)))
	}
	// With σ(x) = x and no inhibition, the gap is 0.6875·(1 − 0.99ⁿ); the clamp at 1 is out of reach at half scale.
	linear := respond(func(p *Params) {
		p.Squash, p.Inhibition, p.Threshold = func(x float64) float64 { return x / 2 }, 0, 0.25
	})
	near(t, "cycles with a linear σ", linear.RT, math.Ceil(math.Log(1-0.5/0.6875)/math.Log(0.99)), 0)
	if got := respond(func(p *Params) {
		p.Update = func(m Moment) Nodes { return Nodes{m.Activation.Left + 0.125, 0} }
	}); got != (Response{Left, 4}) {
		t.Errorf("a ramp gave %v", got)
	}
	headStart := func(Pair, *rand.Rand) Nodes { return Nodes{0.6, 0} }
	if got := respond(func(p *Params) { p.Start = headStart }); got != (Response{Left, 1}) {
		t.Errorf("a start beyond threshold gave %v", got)
	}
	if got := respond(func(p *Params) { p.Input = Prime(Pair{0, 0}, 10) }); got != (Response{Right, 75}) {
		t.Errorf("ten blank cycles gave %v, want 10 + 65", got)
	}
	helped := respond(func(p *Params) { p.Input = Prime(Pair{1, 9}, 10) })
	hindered := respond(func(p *Params) { p.Input = Prime(Pair{9, 1}, 10) })
	if !(helped.RT < 65 && hindered.RT > 65) {
		t.Errorf("primes gave %v and %v around 65", helped, hindered)
	}
}

func TestWhereTheSizeEffectComesFrom(t *testing.T) {
	for _, c := range []struct {
		squash       func(float64) float64
		learnt, flat float64
	}{{nil, 6.65, 4.14}, {func(x float64) float64 { return 2 * x }, 1.63, -0.38}} {
		net := trained(changed(func(p *Params) { p.Squash = c.squash }))
		near(t, "with learnt weights", must(Effects(run(net, 2000, 1))).Sum.Slope, c.learnt, 0.1)
		flat := net.Weights()
		for i := range flat {
			flat[i].ToLeft, flat[i].ToRight = math.Ceil(flat[i].ToLeft)/6, math.Ceil(flat[i].ToRight)/6
		}
		near(t, "with flat weights", must(Effects(run(must(net.WithWeights(flat)), 2000, 1))).Sum.Slope, c.flat, 0.1)
	}
}

func TestChoosingTheSmallerMirrorsTheLarger(t *testing.T) {
	p := PaperCrossed()
	p.Noise = 0
	larger := must(Simulate(t.Context(), trained(p), Design{Pairs: digits, Trials: 1}))
	p.Goal = Smaller
	for i, got := range must(Simulate(t.Context(), trained(p), Design{Pairs: digits, Trials: 1, Goal: Smaller})) {
		if !got.Correct() || got.Choice == larger[i].Choice || got.RT != larger[i].RT {
			t.Errorf("got %v, against %v for the larger", got, larger[i])
		}
	}
}

func TestDeltaRuleMatchesStepByStepLearning(t *testing.T) {
	pairs := append(Pairs(1, 5), Pair{1, 5}, Pair{2, 4}) // lopsided, so that the sides differ
	for _, links := range []Links{SameSide, Crossed} {
		p := PlaceCode(5)
		p.Links, p.Epochs, p.Rate = links, 4, 0.1
		total := 0.0
		for _, pair := range pairs {
			total += p.Frequency(pair.Left) * p.Frequency(pair.Right)
		}
		got := must(Train(p, pairs)).Weights()
		for _, node := range []Choice{Left, Right} {
			w := make([]float64, 10)
			for range p.Epochs * len(pairs) {
				step := make([]float64, 10)
				for _, pair := range pairs {
					x, target := slices.Concat(p.Encoding(pair.Left), p.Encoding(pair.Right)), 0.0
					if links == SameSide {
						clear(x[5*int(Right-node):][:5])
					}
					if Larger.Answer(pair) == node {
						target = 1
					}
					floats.AddScaled(step,
						p.Frequency(pair.Left)*p.Frequency(pair.Right)/total*(target-floats.Dot(w, x)), x)
				}
				floats.AddScaled(w, p.Rate, step)
			}
			for i, weight := range got {
				near(t, links.String(), map[Choice]float64{Left: weight.ToLeft, Right: weight.ToRight}[node],
					w[i], 1e-12)
			}
		}
	}
}

func TestPlaceCodeOwesItsSizeEffectToFrequency(t *testing.T) {
	p := PlaceCode(9)
	skewed := must(Effects(run(trained(p), 500, 1)))
	p.Frequency = nil
	even := must(Effects(run(trained(p), 500, 1)))
	if skewed.Sum.Slope < 1 || skewed.Split.Slope > -1 || math.Abs(even.Sum.Slope) > 0.15 {
		t.Errorf("size slopes %v and, with even frequencies, %v", skewed.Sum.Slope, even.Sum.Slope)
	}
	wide := must(Run(t.Context(), must(Train(PlaceCode(50), Pairs(1, 50))), Design{Pairs: Pairs(1, 50), Trials: 1}))
	if e := must(Effects(wide)); e.Sum.Slope <= 0 || e.ErrorRate > 0.15 {
		t.Errorf("on 1 to 50 the size slope is %v, with errors on %v", e.Sum.Slope, e.ErrorRate)
	}
	near(t, "matched peak", trained(must(MatchGain(p, Paper(), digits))).PeakDrive(), 1.5, 1e-12)
}

func TestWideRanges(t *testing.T) {
	pairs, design := Pairs(1, 99), Design{Pairs: Against(55, 11, 99), Trials: 1}
	ctx, warned := listening()
	matched := must(Train(PaperUpTo(99), pairs))
	near(t, "peak", matched.PeakDrive(), 1.5, 1e-12)
	if must(Effects(must(Run(ctx, matched, design)))).TimeoutRate > 0 || warned.text != "" {
		t.Errorf("at matched gain: %q", warned.text)
	}
	must(Run(ctx, must(Train(changed(func(p *Params) { p.Encoding = magnitude.Thermometer(99) }), pairs)), design))
	if !strings.HasPrefix(warned.text, "the network is saturated on 88 of 88 pairs") ||
		!strings.Contains(warned.text, "MatchGain") {
		t.Errorf("at the paper's rate: %q", warned.text)
	}
}

func TestLesionsNestAndSpareTheOriginal(t *testing.T) {
	net := trained(Paper())
	before := net.Weights()
	smaller := before
	for cut := range 19 {
		lesioned := must(net.Lesion(Damage{Remove: float64(cut) / 18, Seed: 2})).Weights()
		gone := 0
		for i, w := range lesioned {
			if w.ToLeft+w.ToRight == 0 {
				gone++
			} else if w != smaller[i] {
				t.Errorf("cutting %d links left %v, where fewer left %v", cut, w, smaller[i])
			}
		}
		if smaller = lesioned; gone != cut {
			t.Errorf("%d links gone, want %d", gone, cut)
		}
	}
	for i, w := range must(net.Lesion(Damage{Noise: 0.01})).Weights() {
		if w == before[i] || w.ToLeft*w.ToRight != 0 {
			t.Errorf("noise turned %v into %v", before[i], w)
		}
	}
	if !slices.Equal(net.Weights(), before) {
		t.Error("a lesion changed the original")
	}
}

func TestBadNetworks(t *testing.T) {
	nan := math.NaN()
	for want, change := range map[string]func(*Params){
		"start from compare.Paper()":         func(p *Params) { *p = Params{} },
		"Rate is -1; expected a number":      func(p *Params) { p.Rate = -1 },
		"Noise is NaN; expected 0 to 1":      func(p *Params) { p.Noise = nan },
		"Threshold is 3; expected at most 2": func(p *Params) { p.Threshold = 3 },
		"MaxCycles is 0; expected 1 to 1000": func(p *Params) { p.MaxCycles = 0 },
		"needs crossed links":                func(p *Params) { p.Goal = Smaller },
		"overshoots at a Rate of 0.5":        func(p *Params) { p.Rule, p.Rate = Delta, 0.5 },
		"Frequency of 1 is -1":               func(p *Params) { p.Frequency = func(float64) float64 { return -1 } },
		"add up to 0":                        func(p *Params) { p.Frequency = func(float64) float64 { return 0 } },
		"cannot represent 6":                 func(p *Params) { p.Encoding = magnitude.Bar(5) },
		"too much to compute with":           func(p *Params) { p.Encoding = magnitude.Scaled(p.Encoding, 1e200) },
		"Squash function gave NaN":           func(p *Params) { p.Squash = math.Sqrt },
		"must depend on net alone": func(p *Params) {
			p.Squash = func(x float64) float64 { return x + rand.Float64() }
		},
		"Start hook gave 2 and 0": func(p *Params) {
			p.Start = func(Pair, *rand.Rand) Nodes { return Nodes{2, 0} }
		},
		"1 against 2: the Update hook": func(p *Params) {
			p.Update = func(Moment) Nodes { return Nodes{nan, 0} }
		},
		"Input hook gave NaN":        func(p *Params) { p.Input = func(Moment) Nodes { return Nodes{nan, 0} } },
		"Stop hook: the Choice is 5": func(p *Params) { p.Stop = func(Moment) Choice { return 5 } },
		"12 units for 1, but the":    func(p *Params) { p.NoisyEncoding = magnitude.NoisyThermometer(12, 0.1) },
	} {
		refuses(t, want, func() error {
			return errorOf(Run(t.Context(), must(Train(changed(change), digits)), Design{Pairs: digits, Trials: 1}))
		})
	}
	refuses(t, "is a tie", func() error { return errorOf(Train(Paper(), []Pair{{2, 2}})) })
	refuses(t, "no unit 10", func() error {
		return errorOf(trained(Paper()).WithWeights([]Weight{{Field: Left, Unit: 10}}))
	})
	refuses(t, "Remove is 20", func() error { return errorOf(trained(Paper()).Lesion(Damage{Remove: 20})) })
}

func TestAnUnmatchedCodeDrawsAWarning(t *testing.T) {
	bar := changed(func(p *Params) { p.Encoding = magnitude.Bar(9) })
	for name, c := range map[string]struct {
		net  *Network
		want bool
	}{
		"a bar":         {trained(bar), true},
		"few pairs":     {must(Train(Paper(), Against(5, 1, 9))), true},
		"a matched bar": {trained(must(MatchGain(bar, Paper(), digits))), false},
		"a chosen rate": {trained(changed(func(p *Params) { p.Rate = 0.001 })), false},
		"a lesion":      {must(trained(Paper()).Lesion(Damage{Remove: 0.8})), false},
	} {
		ctx, warned := listening()
		must(Run(ctx, c.net, Design{Pairs: digits, Trials: 1}))
		if strings.Contains(warned.text, "MatchGain") != c.want {
			t.Errorf("%s: warned %q", name, warned.text)
		}
	}
}
