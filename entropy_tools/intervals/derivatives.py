"""Partial derivatives of nodes.

Across a corner the first derivative encloses both slopes. Across a jump, and where no formula for it is
known, a derivative is the whole line. So Taylor's theorem holds with these enclosures.
"""

from .graph import Graph
from .nodes import Node


def derivative(graph: Graph, x: Node, name: str) -> Node:
    if name not in x.names:
        return graph.zero
    if (x, name) not in graph.derivatives:
        graph.derivatives[x, name] = _derive(graph, x, name)
    return graph.derivatives[x, name]


def _derive(g: Graph, x: Node, name: str) -> Node:
    def d(y: Node) -> Node:
        return derivative(g, y, name)

    # An unknown slope is marked with its origin, so that two of them never cancel.
    args, mark = x.args, (x, name)
    match x.op:
        case "name":
            return g.one
        case "+":
            return g.combination(zip(map(d, args), x.data, strict=True))
        case "*":
            pairs = zip(args, x.data, strict=True)
            return g.combination((g.monomial([(x, 1), (y, -1), (d(y), 1)]), power) for y, power in pairs)
        case "^":
            base, exponent = args
            by_base = g.multiply(exponent, g.power(base, g.subtract(exponent, g.one)), d(base))
            return g.add(by_base, g.multiply(x, g.apply("log of base", base), d(exponent)))
        case "abs":
            return g.apply("kink", args[0], d(args[0]), g.negate(d(args[0])), data=mark)
        case "max":
            return g.apply("kink", g.subtract(*args), *map(d, args), data=mark)
        case "kink" | "jump":
            return g.apply("jump", args[0], d(args[1]), d(args[2]), data=mark)
        case "cases" | "broken cases":
            op = "broken cases" if name in args[0].names else x.op
            return g.apply(op, args[0], d(args[1]), d(args[2]), data=mark)
        case "sum" if name not in args[1].names | args[2].names:
            return g.apply("sum", d(args[0]), *args[1:], data=x.data)
        case "polygamma":
            return g.multiply(g.apply("polygamma", g.add(args[0], g.one), args[1]), d(args[1]))
        case "sum" | "binomial" | "whole binomial" | "line":
            return g.node("line", x, data=mark)
    return g.multiply(_slope(g, x), d(args[0]))


def _slope(g: Graph, x: Node) -> Node:
    """The derivative of a function of one argument."""
    u = x.args[0]
    match x.op:
        case "exp":
            return x
        case "log" | "log of base":
            return g.divide(g.one, u)
        case "sin" | "sinh" | "cosh":
            return g.apply({"sin": "cos", "sinh": "cosh", "cosh": "sinh"}[x.op], u)
        case "cos":
            return g.negate(g.apply("sin", u))
        case "tan" | "tanh":
            return g.combination([(g.one, 1), (g.multiply(x, x), 1 if x.op == "tan" else -1)])
        case "atan":
            return g.divide(g.one, g.add(g.one, g.multiply(u, u)))
        case "gamma":
            return g.multiply(x, g.apply("polygamma", g.zero, u))
    return g.node("steps", u, data=x)
