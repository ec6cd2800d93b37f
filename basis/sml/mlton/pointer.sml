(* Addresses outside the heap. Nothing is checked. *)

signature MLTON_POINTER =
  sig
    eqtype t
    val null : t
    val sizeofPointer : word
    val add : t * word -> t
    val sub : t * word -> t
    val diff : t * t -> word
    val compare : t * t -> order
    val getInt8 : t * int -> int8
    val getInt16 : t * int -> int16
    val getInt32 : t * int -> int32
    val getInt64 : t * int -> int64
    val getReal32 : t * int -> real32
    val getReal64 : t * int -> real64
    val getWord8 : t * int -> word8
    val getWord16 : t * int -> word16
    val getWord32 : t * int -> word32
    val getWord64 : t * int -> word64
    val getPointer : t * int -> t
    val setInt8 : t * int * int8 -> unit
    val setInt16 : t * int * int16 -> unit
    val setInt32 : t * int * int32 -> unit
    val setInt64 : t * int * int64 -> unit
    val setReal32 : t * int * real32 -> unit
    val setReal64 : t * int * real64 -> unit
    val setWord8 : t * int * word8 -> unit
    val setWord16 : t * int * word16 -> unit
    val setWord32 : t * int * word32 -> unit
    val setWord64 : t * int * word64 -> unit
    val setPointer : t * int * t -> unit
  end

(* What MLton.Pointer and C_Pointer share: they differ in the type that counts elements. *)
functor PointerAccess (type index val toInt64 : index -> int64) =
  struct
    type t = pointer
    val peek = _prim "peek" : pointer -> 'a;
    val poke = _prim "poke" : pointer * 'a -> unit;

    val null : t = Prim.resizeU (0w0 : word64)
    fun compare (p : t, q) = if Prim.ltU (p, q) then LESS else if p = q then EQUAL else GREATER
    fun at (p : t, i, bytes : int64) = Prim.add (p, Prim.resizeU (Prim.mul (toInt64 i, bytes)))

    fun getInt8 (p, i) : int8 = peek (at (p, i, 1))
    fun getInt16 (p, i) : int16 = peek (at (p, i, 2))
    fun getInt32 (p, i) : int32 = peek (at (p, i, 4))
    fun getInt64 (p, i) : int64 = peek (at (p, i, 8))
    fun getReal32 (p, i) : real32 = peek (at (p, i, 4))
    fun getReal64 (p, i) : real64 = peek (at (p, i, 8))
    fun getWord8 (p, i) : word8 = peek (at (p, i, 1))
    fun getWord16 (p, i) : word16 = peek (at (p, i, 2))
    fun getWord32 (p, i) : word32 = peek (at (p, i, 4))
    fun getWord64 (p, i) : word64 = peek (at (p, i, 8))
    fun getPointer (p, i) : t = peek (at (p, i, 8))

    fun setInt8 (p, i, x : int8) = poke (at (p, i, 1), x)
    fun setInt16 (p, i, x : int16) = poke (at (p, i, 2), x)
    fun setInt32 (p, i, x : int32) = poke (at (p, i, 4), x)
    fun setInt64 (p, i, x : int64) = poke (at (p, i, 8), x)
    fun setReal32 (p, i, x : real32) = poke (at (p, i, 4), x)
    fun setReal64 (p, i, x : real64) = poke (at (p, i, 8), x)
    fun setWord8 (p, i, x : word8) = poke (at (p, i, 1), x)
    fun setWord16 (p, i, x : word16) = poke (at (p, i, 2), x)
    fun setWord32 (p, i, x : word32) = poke (at (p, i, 4), x)
    fun setWord64 (p, i, x : word64) = poke (at (p, i, 8), x)
    fun setPointer (p, i, x : t) = poke (at (p, i, 8), x)
  end

structure MLtonPointer : MLTON_POINTER =
  struct
    local structure Access = PointerAccess (type index = int val toInt64 = DefaultIntOps.toInt64) in open Access end
    val sizeofPointer : word = 0w8
    (* An offset is signed, so that `add` undoes `diff` in both directions. *)
    fun add (p : t, offset : word) = Prim.add (p, Prim.resizeS offset)
    fun sub (p : t, offset : word) = Prim.sub (p, Prim.resizeS offset)
    fun diff (p : t, q) : word = Prim.resizeU (Prim.sub (p, q))
  end
