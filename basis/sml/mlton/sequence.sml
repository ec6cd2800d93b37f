(* MLton's additions to arrays and vectors. *)

signature MLTON_ARRAY =
  sig
    (* Makes n elements from left to right, passing a state from each to the next, and gives the last state too. *)
    val unfoldi : int * 'b * (int * 'b -> 'a * 'b) -> 'a array * 'b
  end

structure MLtonArray : MLTON_ARRAY =
  struct
    fun unfoldi (n, seed, f) =
      let
        val array = Unchecked.alloc n
        fun fill (i, state) =
          if i >= n then (array, state)
          else let val (x, state) = f (i, state) in Unchecked.arrayUpdate (array, i, x); fill (i + 1, state) end
      in
        fill (0, seed)
      end
  end

signature MLTON_VECTOR =
  sig
    (* A vector of this length to be filled in order with `update`, and then taken with `done`. *)
    val create : int -> {done : unit -> 'a vector, sub : int -> 'a, update : int * 'a -> unit}
    (* Makes n elements from left to right, passing a state from each to the next, and gives the last state too. *)
    val unfoldi : int * 'b * (int * 'b -> 'a * 'b) -> 'a vector * 'b
  end

structure MLtonVector : MLTON_VECTOR =
  struct
    fun create n =
      let
        val array = Unchecked.alloc n
        val filled = ref 0
        val isDone = ref false
        fun sub i = if 0 <= i andalso i < !filled then Unchecked.arraySub (array, i) else raise Subscript
        fun update (i, x) =
          if !isDone orelse i < 0 orelse i > !filled orelse i >= n then raise Subscript
          else (Unchecked.arrayUpdate (array, i, x); if i = !filled then filled := i + 1 else ())
        fun done () =
          if !isDone then raise Fail "already got vector"
          else if !filled < n then raise Fail "vector not full"
          else (isDone := true; Unchecked.freeze array)
        (* Or a task could read an element that is not there yet, or change the finished vector. *)
        val lock = Lock.new ()
        fun locked f x = Lock.hold (lock, fn () => f x)
      in
        {done = locked done, sub = locked sub, update = locked update}
      end

    fun unfoldi (n, seed, f) =
      let val (array, state) = MLtonArray.unfoldi (n, seed, f) in (Unchecked.freeze array, state) end
  end

signature MLTON_MONO_ARRAY =
  sig
    type t
    type elem
    val fromPoly : elem array -> t
    val toPoly : t -> elem array
  end

signature MLTON_MONO_VECTOR =
  sig
    type t
    type elem
    val fromPoly : elem vector -> t
    val toPoly : t -> elem vector
  end

(* The monomorphic sequences are the polymorphic ones, so the casts do nothing. *)
functor MLtonCasts (type t type elem) =
  struct
    type t = t
    type elem = elem
    fun fromPoly (sequence : t) = sequence
    fun toPoly (sequence : t) = sequence
  end

structure MLtonCharArray : MLTON_MONO_ARRAY = MLtonCasts (type t = char array type elem = char)
structure MLtonCharVector : MLTON_MONO_VECTOR = MLtonCasts (type t = char vector type elem = char)
structure MLtonWord8Array : MLTON_MONO_ARRAY = MLtonCasts (type t = word8 array type elem = word8)
structure MLtonWord8Vector : MLTON_MONO_VECTOR = MLtonCasts (type t = word8 vector type elem = word8)
