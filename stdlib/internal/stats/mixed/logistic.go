package mixed

import (
	"context"
	"encoding/binary"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"cogpad/stdlib/internal/stats/linear"
)

// laplace is Laplace's approximation to a logistic model's likelihood. With u at its mode, and W = μ(1 − μ),
//
//	deviance = −2·ln p(y | η) + u′u + ln |A|.
type laplace struct {
	*model
	*system
	patterns []pattern
	u        []float64
}

// A pattern is the rows of one cell that have the same predictors.
type pattern struct {
	cell           int
	z, x           []float64
	trials, events float64

	scaled                 []float64 // Λ′z
	offset                 float64   // x′β
	chance, weight, missed float64   // μ, trials·μ(1 − μ) and events − trials·μ
}

// Logistic fits the log odds that y is 1 and not 0. Its standard errors are from the Hessian over θ and β together.
func Logistic(ctx context.Context, fixed linear.Basis, effects []Effects, y []float64) (Fit, error) {
	m, err := newModel(effects)
	if err != nil {
		return Fit{}, err
	}
	plain, err := linear.Logistic(ctx, fixed, y)
	if err != nil {
		return Fit{}, err
	}
	s, err := newSystem(m, 0)
	if err != nil {
		return Fit{}, err
	}
	l := &laplace{model: m, system: s, u: make([]float64, s.Size())}
	l.tally(slices.Concat(m.columns, fixed.Columns), y)
	o, err := minimise(ctx, l.deviance, append(m.start(), plain.Along...), m.units)
	if err != nil {
		return Fit{}, err
	}
	f, from := m.fit(o, 1), len(m.entries)
	f.Coefficients = fixed.Coefficients(o.x[from:], o.covariance.SliceSym(from, len(o.x)), linear.Asymptotic)
	f.Deviance, f.Parameters = o.deviance, len(o.x)
	return f, nil
}

// tally counts the rows of each pattern.
func (l *laplace) tally(columns [][]float64, y []float64) {
	k := len(l.columns)
	var key []byte
	for cell, rows := range l.cells {
		places := map[string]int{}
		for _, row := range rows {
			key = key[:0]
			for _, column := range columns {
				key = binary.LittleEndian.AppendUint64(key, math.Float64bits(column[row]))
			}
			i, seen := places[string(key)]
			if !seen {
				values := make([]float64, len(columns)+k)
				for j, column := range columns {
					values[j] = column[row]
				}
				i = len(l.patterns)
				places[string(key)] = i
				l.patterns = append(l.patterns,
					pattern{cell: cell, z: values[:k], x: values[k:len(columns)], scaled: values[len(columns):]})
			}
			l.patterns[i].trials++
			l.patterns[i].events += y[row]
		}
	}
}

// eachPattern visits every pattern, and first tells enter of each cell.
func (l *laplace) eachPattern(enter func(cell int), visit func(p *pattern)) {
	for i := range l.patterns {
		p := &l.patterns[i]
		if i == 0 || p.cell != l.patterns[i-1].cell {
			enter(p.cell)
		}
		visit(p)
	}
}

// penalised gives −2·ln p(y | η) + u′u. It also builds A, and sets score to Λ′Z′(y − μ) − u.
func (l *laplace) penalised(u, score []float64) float64 {
	var runs []run
	local, deviance := make([]float64, len(l.columns)), floats.Dot(u, u)
	l.reset(0)
	floats.ScaleTo(score, -1, u)
	l.eachPattern(func(cell int) {
		runs = l.runsOf(cell)
		l.gather(local, cell, u)
	}, func(p *pattern) {
		eta := p.offset + floats.Dot(p.scaled, local)
		chance, variance, normaliser := linear.Logit(eta)
		p.chance, p.weight, p.missed = chance, p.trials*variance, p.events-p.trials*chance
		deviance += 2 * (p.trials*normaliser - p.events*eta)
		l.addSquare(runs, p.weight, p.scaled)
		l.scatter(score, p.cell, p.missed, p.scaled)
	})
	return deviance
}

// mode moves u to its mode by Newton's method, leaves A factored there, and gives the deviance.
func (l *laplace) mode() float64 {
	step, score, trial := make([]float64, len(l.u)), make([]float64, len(l.u)), make([]float64, len(l.u))
	deviance := l.penalised(l.u, score)
	for range 100 {
		logDeterminant := l.Factor()
		if math.IsInf(logDeterminant, 1) {
			break
		}
		copy(step, score)
		if l.Solve(step); floats.Norm(step, math.Inf(1)) < 1e-10 {
			return deviance + logDeterminant
		}
		for size, before := 1.0, deviance; size > 1e-9; size /= 2 {
			if deviance = l.penalised(floats.AddScaledTo(trial, l.u, size, step), score); deviance <= before*(1+1e-10) {
				break
			}
		}
		copy(l.u, trial)
	}
	clear(l.u)
	return math.Inf(1)
}

// deviance takes θ and then β. Its gradient allows for the mode's moving, which changes W and so ln |A|:
//
//	c = ∂ ln |A|/∂η = diag(ZΛA⁻¹Λ′Z′)·W·(1 − 2μ),   a = A⁻¹Λ′Z′c,   ρ = c − 2(y − μ) − WZΛa
//	∂/∂β = X′ρ,   ∂/∂Λ = Z′ρu′ + Z′(y − μ)a′ + 2·Z′WZΛA⁻¹
func (l *laplace) deviance(x, gradient []float64) float64 {
	theta, beta := x[:len(l.entries)], x[len(l.entries):]
	for i := range l.patterns {
		p := &l.patterns[i]
		l.scale(p.scaled, p.z, theta)
		p.offset = floats.Dot(p.x, beta)
	}
	deviance := l.mode()
	if clear(gradient); math.IsInf(deviance, 1) {
		return deviance
	}
	l.Invert(l.inverse)

	var runs []run
	k, a := len(l.columns), make([]float64, len(l.u))
	product, localU, localA := make([]float64, k), make([]float64, k), make([]float64, k)
	addRho := func(p *pattern, rho float64) {
		floats.AddScaled(gradient[len(theta):], rho, p.x)
		floats.AddScaled(product, rho, localU)
		l.addSlopes(gradient, 1, p.z, product)
	}
	l.eachPattern(func(cell int) {
		runs = l.runsOf(cell)
		l.gather(localU, cell, l.u)
	}, func(p *pattern) {
		l.timesInverse(product, runs, p.scaled)
		c := floats.Dot(product, p.scaled) * p.weight * (1 - 2*p.chance)
		l.scatter(a, p.cell, c, p.scaled)
		floats.Scale(2*p.weight, product)
		addRho(p, c-2*p.missed)
	})
	l.Solve(a)
	l.eachPattern(func(cell int) {
		l.gather(localU, cell, l.u)
		l.gather(localA, cell, a)
	}, func(p *pattern) {
		floats.ScaleTo(product, p.missed, localA)
		addRho(p, -p.weight*floats.Dot(p.scaled, localA))
	})
	return deviance
}
