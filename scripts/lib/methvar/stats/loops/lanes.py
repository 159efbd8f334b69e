"""A numba type for the values of `WIDTH` probes side by side, in the processor's vector registers.

A loop is written as if for one probe. Lanes take arithmetic, comparisons, `&`, `|`, `abs`, `sum`
and NumPy's `where`, `maximum`, `minimum`, `sqrt`, `log`, `log2` and `log1p`. A plain number takes
their precision, where numba alone would widen float32 to float64.
"""

import operator
from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable
from numpy.typing import DTypeLike

from methvar.stats.arrays import Array
from methvar.stats.blocks import TILE
from methvar.stats.loops.compiling import helper

WIDTH, _LINE = TILE, 64
_INDEX, _BITS = ir.IntType(32), ir.VectorType(ir.IntType(32), WIDTH)
_FUSABLE, _DATA_TO_SECOND_CACHE = ["contract"], (_INDEX(0), _INDEX(2), _INDEX(1))
_TUPLE: Any = types.BaseTuple

Emit = Callable[..., ir.Value]
intrinsic: Any = extending.intrinsic  # whose callers leave out the first argument


class Lanes(types.Type):
    def __init__(self, dtype: types.Type) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")


@register_model(Lanes)
class _Vector(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, WIDTH))


MASK = Lanes(types.boolean)


def _everywhere(context: Any, builder: Any, value: Any, kind: types.Type, lanes: Lanes) -> Any:
    if isinstance(kind, Lanes):
        return value
    empty = context.get_value_type(lanes)(ir.Undefined)
    one = builder.insert_element(empty, context.cast(builder, value, kind, lanes.dtype), _INDEX(0))
    return builder.shuffle_vector(one, empty, _BITS(None))


def _precision(kinds: tuple[types.Type, ...]) -> Lanes | None:
    lanes = [kind for kind in kinds if isinstance(kind, Lanes)]
    return next((kind for kind in lanes if kind != MASK), lanes[0] if lanes else None)


def _define(function: Any, count: int, emit: Emit, result: Lanes | None = None) -> None:
    """Gives the function, of so many arguments, a meaning wherever one of them is Lanes."""

    def typer(*kinds: types.Type) -> Lanes | None:
        return (lanes := _precision(kinds)) and (result or lanes)

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> ir.Value:
        lanes, pairs = _precision(signature.args), zip(values, signature.args, strict=True)
        assert lanes is not None
        return emit(builder, *(_everywhere(context, builder, *pair, lanes) for pair in pairs))

    by_count = lambda a: typer(a), lambda a, b: typer(a, b), lambda a, b, c: typer(a, b, c)
    type_callable(function)(lambda _: by_count[count - 1])
    for first in range(count):
        kinds = [*[types.Number] * first, Lanes, *[types.Any] * (count - first - 1)]
        lower_builtin(function, *kinds)(lower)


def _built_in(name: str) -> Emit:
    def emit(builder: Any, *values: Any) -> ir.Value:
        vector = values[0].type
        full_name = f"llvm.{name}.v{WIDTH}{vector.element.intrinsic_name}"
        signature = ir.FunctionType(vector, [vector] * len(values))
        function = cgutils.get_or_insert_function(builder.module, signature, full_name)
        return builder.call(function, values)

    return emit


def _arithmetic(name: str) -> Emit:
    return lambda builder, x, y: getattr(builder, name)(x, y, flags=_FUSABLE)


def _comparison(sign: str) -> Emit:
    return lambda builder, x, y: builder.fcmp_ordered(sign, x, y)


def _extreme(loses: str) -> Emit:
    """As in NumPy, a NaN on either side wins."""

    def emit(builder: Any, x: Any, y: Any) -> ir.Value:
        takes_y = builder.or_(
            builder.fcmp_ordered(loses, x, y), builder.fcmp_unordered("uno", y, y)
        )
        return builder.select(takes_y, y, x)

    return emit


def _log(builder: Any, x: Any) -> ir.Value:
    """In float32, by the series of artanh; NaN unless x is positive and finite."""
    number, root_of_half = x.type, _BITS(int(np.float32(0.5**0.5).view(np.int32)))
    add, multiply, bits = _arithmetic("fadd"), _arithmetic("fmul"), builder.bitcast(x, _BITS)
    exponent = builder.ashr(builder.sub(bits, root_of_half), _BITS(23))
    near_one = builder.bitcast(builder.sub(bits, builder.shl(exponent, _BITS(23))), number)
    s = builder.fdiv(builder.fsub(near_one, number(1)), builder.fadd(near_one, number(1)))
    series, squared = number(2 / 7), multiply(builder, s, s)
    for power in (5, 3, 1):
        series = add(builder, multiply(builder, series, squared), number(2 / power))
    whole = multiply(builder, builder.sitofp(exponent, number), number(float(np.log(2))))
    limits = (">", number(0)), ("<", number(np.inf))
    usable = builder.and_(*(builder.fcmp_ordered(sign, x, limit) for sign, limit in limits))
    return builder.select(usable, add(builder, multiply(builder, series, s), whole), number(np.nan))


def _log1p(builder: Any, x: Any) -> ir.Value:
    """Puts back the digits of a small x that adding 1 rounds away."""
    total = builder.fadd(x, x.type(1))
    lost = builder.fsub(x, builder.fsub(total, x.type(1)))
    return builder.fadd(_log(builder, total), builder.fdiv(lost, total))


for _name, _code in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    _define(getattr(operator, _name), 2, _arithmetic(_code))
    _define(getattr(operator, f"i{_name}"), 2, _arithmetic(_code))
for _name, _code in {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "=="}.items():
    _define(getattr(operator, _name), 2, _comparison(_code), MASK)
_define(operator.and_, 2, lambda builder, x, y: builder.and_(x, y))
_define(operator.or_, 2, lambda builder, x, y: builder.or_(x, y))
_define(operator.neg, 1, lambda builder, x: builder.fneg(x))
_define(operator.pow, 2, _built_in("pow"))  # quick only for a square, which LLVM makes a product
_define(abs, 1, _built_in("fabs"))
_define(np.sqrt, 1, _built_in("sqrt"))
_define(np.log, 1, _log)
_define(np.log2, 1, lambda builder, x: builder.fmul(_log(builder, x), x.type(float(np.log2(np.e)))))
_define(np.log1p, 1, _log1p)
_define(np.where, 3, lambda builder, mask, x, y: builder.select(mask, x, y))
_define(np.maximum, 2, _extreme("<"))
_define(np.minimum, 2, _extreme(">"))


@type_callable(sum)
def _type_sum(_: Any) -> Any:
    return lambda x: x.dtype if isinstance(x, types.UniTuple) and _precision((x.dtype,)) else None


@lower_builtin(sum, types.UniTuple)
def _sum(context: Any, builder: Any, signature: Any, values: Any) -> ir.Value:
    return reduce(builder.fadd, cgutils.unpack_tuple(builder, values[0]))


@intrinsic
def anywhere(_: Any, mask: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> ir.Value:
        bits = builder.bitcast(values[0], ir.IntType(WIDTH))
        return builder.icmp_unsigned("!=", bits, bits.type(0))

    return types.boolean(mask), emit


def scratch(slots: int, rows: int, dtype: DTypeLike = np.float32) -> Array:
    """Room for `as_lanes`, which starts on a line of the processor's cache."""
    rows |= 1  # so that the slots do not compete for the same lines
    size = slots * rows * WIDTH
    room = np.zeros(size + _LINE, dtype)
    return room[-room.ctypes.data % _LINE // room.itemsize :][:size].reshape(slots, rows, WIDTH)


@intrinsic
def as_lanes(_: Any, tile: Any) -> Any:
    """An array whose last axis holds `WIDTH` probes, as an array of Lanes in the same memory."""
    result = types.Array(Lanes(tile.dtype), tile.ndim - 1, "C", aligned=False)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> ir.Value:
        source = context.make_array(tile)(context, builder, values[0])
        view = context.make_array(result)(context, builder)
        *shape, _ = cgutils.unpack_tuple(builder, source.shape)
        *strides, _ = cgutils.unpack_tuple(builder, source.strides)
        # It owns nothing, which spares the counting of references. The tile must outlive it.
        data = builder.bitcast(source.data, view.data.type)
        context.populate_array(
            view, data=data, shape=shape, strides=strides, itemsize=strides[-1], meminfo=None
        )
        return view._getvalue()

    return result(tile), emit


class _Run:
    """The `WIDTH` values of an array from an index on. A row's last run may be shorter."""

    def __init__(self, context: Any, builder: Any, kind: Any, value: Any, index: list[Any]) -> None:
        array, index = context.make_array(kind)(context, builder, value), index[-kind.ndim :]
        self._builder, self._size = builder, array.itemsize
        self.vector = ir.VectorType(context.get_data_type(kind.dtype), WIDTH)
        first = cgutils.get_item_pointer(context, builder, kind, array, index)
        self.place = builder.bitcast(first, self.vector.as_pointer())
        self.spare = cgutils.alloca_once(builder, self.vector)
        self._left = builder.sub(cgutils.unpack_tuple(builder, array.shape)[-1], index[-1])
        self._is_short = builder.icmp_signed("<", self._left, self._left.type(WIDTH))
        self.pointer = builder.select(self._is_short, self.spare, self.place)
        # A loop over draws jumps from row to row, which the processor does not foresee.
        run, byte = context.get_abi_sizeof(self.vector), ir.IntType(8).as_pointer()
        hint = ir.FunctionType(ir.VoidType(), [byte, *[_INDEX] * 3])
        prefetch = cgutils.get_or_insert_function(builder.module, hint, "llvm.prefetch.p0i8")
        for ahead in range(run, 2 * run, _LINE):
            line = builder.gep(builder.bitcast(first, byte), [_INDEX(ahead + _LINE - 1)])
            builder.call(prefetch, [line, *_DATA_TO_SECOND_CACHE])

    def copy_if_short(self, target: Any, source: Any) -> None:
        with self._builder.if_then(self._is_short, likely=False):
            cgutils.raw_memcpy(self._builder, target, source, self._left, self._size)


def _places(context: Any, builder: Any, kind: Any, index: Any) -> list[Any]:
    parts = zip(cgutils.unpack_tuple(builder, index), kind, strict=True)
    return [context.cast(builder, *part, types.intp) for part in parts]


def _loaded_type(kind: Any) -> types.Type:
    if isinstance(kind, _TUPLE):
        return types.Tuple([_loaded_type(part) for part in kind])
    return Lanes(kind.dtype) if isinstance(kind, types.Array) else kind


def _load(context: Any, builder: Any, kind: Any, value: Any, index: list[Any]) -> ir.Value:
    if isinstance(kind, _TUPLE):
        pairs = zip(kind, cgutils.unpack_tuple(builder, value), strict=True)
        parts = [_load(context, builder, own, part, index) for own, part in pairs]
        return context.make_tuple(builder, _loaded_type(kind), parts)
    if not isinstance(kind, types.Array):
        return value
    run = _Run(context, builder, kind, value, index)
    run.copy_if_short(run.spare, run.place)
    lanes = builder.load(run.pointer, align=1)
    return (
        builder.trunc(lanes, context.get_value_type(MASK)) if kind.dtype == types.bool_ else lanes
    )


def _store(context: Any, builder: Any, kind: Any, value: Any, index: list[Any], lanes: Any) -> None:
    if isinstance(kind, _TUPLE):
        parts = (cgutils.unpack_tuple(builder, own) for own in (value, lanes))
        for own_kind, array, own_lanes in zip(kind, *parts, strict=True):
            _store(context, builder, own_kind, array, index, own_lanes)
        return
    run = _Run(context, builder, kind, value, index)
    builder.store(builder.zext(lanes, run.vector), run.pointer, align=1)
    run.copy_if_short(run.place, run.spare)


@intrinsic
def load(_: Any, source: Any, index: Any) -> Any:
    """The Lanes that start at the index, of an array or of each in a tuple.

    An array with fewer axes takes the index's last parts, as it would broadcast.
    """

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> ir.Value:
        return _load(
            context, builder, source, values[0], _places(context, builder, index, values[1])
        )

    return _loaded_type(source)(source, index), emit


@intrinsic
def store(_: Any, target: Any, index: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        places = _places(context, builder, index, values[1])
        _store(context, builder, target, values[0], places, values[2])

    return types.none(target, index, lanes), emit


@helper
def fetch(source: Array, start: int, lanes: Any) -> None:
    """Copies the probes from `start` on, of every row."""
    for row in range(len(source)):
        lanes[row] = load(source, (row, start))


@intrinsic
def zero(_: Any, like: Any) -> Any:
    """Lanes of the type that this array of them holds."""
    return like.dtype(like), lambda context, *_: context.get_value_type(like.dtype)(None)
