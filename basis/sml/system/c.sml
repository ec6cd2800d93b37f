(* Values on their way to and from C. `int` follows -default-type, so C sees only sized types. *)

signature C =
  sig
    (* Conversions that can lose bits raise Overflow, except `narrow` and `lowWord`, which keep the low 32. *)
    val fromInt : int -> int32
    val toInt : int32 -> int
    val intToLong : int -> int64
    val longToInt : int64 -> int
    val widen : int32 -> int64
    val narrow : int64 -> int32
    val longToWord : int64 -> word64
    val wordToLong : word64 -> int64
    val lowWord : word64 -> word32
    val compare : int64 * int64 -> order

    val atAddress : int64 -> pointer
    val isNull : pointer -> bool
    (* The pointer at an index in a C array of pointers. *)
    val pointerAt : pointer * int -> pointer
    (* The pointers before the null that ends a C array. *)
    val pointers : pointer -> pointer list

    (* Lends a fresh array of the given size to a function, and keeps as many elements as it says it filled. *)
    val filledVector : int * ('a array -> int) -> 'a vector
    (* Lends an array to a C function that returns a record as that many numbers, and gives their selector. *)
    val fields : int * (int64 array -> unit) -> int -> int64
  end

structure C :> C =
  struct
    val widen = Prim.resizeS
    val narrow = Prim.resizeS
    val longToWord = Prim.resizeU
    val wordToLong = Prim.resizeU
    val lowWord = Prim.resizeU
    val address : pointer -> int64 = Prim.resizeU
    val atAddress : int64 -> pointer = Prim.resizeU
    val peek = _prim "peek" : pointer -> pointer;

    val fromInt = DefaultIntOps.toInt32
    val toInt = DefaultIntOps.fromInt32
    val intToLong = DefaultIntOps.toInt64
    val longToInt = DefaultIntOps.fromInt64
    fun compare (a : int64, b) = if a < b then LESS else if a = b then EQUAL else GREATER

    fun isNull p = address p = 0
    fun pointerAt (array, index) = peek (atAddress (address array + 8 * intToLong index))

    fun pointers array =
      let fun from index = let val p = pointerAt (array, index) in if isNull p then [] else p :: from (index + 1) end
      in if isNull array then [] else from 0 end

    fun filledVector (size, fill) =
      let val array = Unchecked.alloc size
      in Unchecked.freezePrefix (array, fill array) end

    fun fields (count, fill) =
      let val array = Unchecked.alloc count
      in fill array; fn index => Unchecked.arraySub (array, index) end
  end

signature C_STRING =
  sig
    (* Adds the final NUL. Raises SysErr if the string has one already, as C would see only a part. *)
    val toC : string -> string
    val fromC : pointer -> string
    (* The strings of a null-terminated C array. *)
    val listFromC : pointer -> string list
    (* The strings one after another, each with its NUL, and their number. *)
    val listToC : string list -> string * int32
  end

structure CString :> C_STRING =
  struct
    val fromC = CText.read
    val containsNul = _import "smelt_contains_nul" pure : string * int32 -> bool;

    fun toC text = if containsNul (text, C.fromInt (size text)) then SysError.raiseInvalid () else text ^ "\000"
    fun listFromC array = map fromC (C.pointers array)
    fun listToC texts = (concat (map toC texts), C.fromInt (length texts))
  end

(* Apart from CString because SysError, which CString raises, reads its messages from C. *)
structure CText :> sig val read : pointer -> string end =
  struct
    val strlen = _import "strlen" : pointer -> int64;
    val memcpy = _import "memcpy" : char array * pointer * int64 -> unit;

    fun read text =
      let
        val bytes = strlen text
        val count = C.longToInt bytes
      in
        C.filledVector (count, fn array => (memcpy (array, text, bytes); count))
      end
  end

(* An abstract type for one kind of number by which the operating system names things. *)
signature C_HANDLE =
  sig
    eqtype t
    val fromC : int32 -> t
    val toC : t -> int32
    val fromWord : word64 -> t
    val toWord : t -> word64
  end

functor CHandle () :> C_HANDLE =
  struct
    type t = int32
    fun fromC number = number
    fun toC number = number
    val fromWord = Prim.resizeU
    val toWord = Prim.resizeU
  end

structure IODesc = CHandle ()
