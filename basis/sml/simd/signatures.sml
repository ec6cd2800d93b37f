(* Vectors of numbers that fit a register. Lanes are numbered from 0, in the order of array elements. *)

signature SIMD =
  sig
    type t
    type elem
    (* A tuple with an `elem` for each lane. *)
    type elems
    (* A tuple with an `Int32.int` for each lane. *)
    type indices
    (* A truth value for each lane. *)
    type mask
    (* The same for all vectors of one size. *)
    type bits

    val lanes : int

    val splat : elem -> t
    val make : elems -> t
    val tabulate : (int -> elem) -> t
    val toList : t -> elem list
    val toBits : t -> bits
    val fromBits : bits -> t

    (* These raise Subscript if there is no such lane. *)
    val sub : t * int -> elem
    val update : t * int * elem -> t

    (* The elements from an index on. Unless they are all there, these do nothing and raise Subscript. *)
    val load : elem array * int -> t
    val loadVector : elem vector * int -> t
    val store : elem array * int * t -> unit

    val + : t * t -> t
    val - : t * t -> t
    val * : t * t -> t
    val ~ : t -> t
    (* `select (a < b, a, b)` and `select (a > b, a, b)`. *)
    val min : t * t -> t
    val max : t * t -> t

    val == : t * t -> mask
    val < : t * t -> mask
    val <= : t * t -> mask
    val > : t * t -> mask
    val >= : t * t -> mask
    val select : mask * t * t -> t

    structure Mask :
      sig
        val both : mask * mask -> mask
        val either : mask * mask -> mask
        val not : mask -> mask
        val any : mask -> bool
        val all : mask -> bool
        val count : mask -> int
        (* The lowest lane that is true. *)
        val first : mask -> int option
      end

    (* Combines each lane of the first half with the same lane of the second, and so on until one is left. *)
    val reduce : (t * t -> t) -> t -> elem
    val sum : t -> elem

    (* Each index names a lane of the first vector, or from `lanes` up, of the second. Any other raises Subscript. *)
    val shuffle : t * t * indices -> t
    val reverse : t -> t
  end

(* Arithmetic wraps, and order is unsigned unless it says otherwise. *)
signature SIMD_WORD =
  sig
    include SIMD

    val andb : t * t -> t
    val orb : t * t -> t
    val xorb : t * t -> t
    val notb : t -> t
    val << : t * word -> t
    val >> : t * word -> t
    val ~>> : t * word -> t

    val lessSigned : t * t -> mask
    val minSigned : t * t -> t
    val maxSigned : t * t -> t
  end

(* Each lane is rounded as a scalar would be. *)
signature SIMD_REAL =
  sig
    include SIMD

    val / : t * t -> t
    val abs : t -> t
    val sqrt : t -> t
    val realFloor : t -> t
    val realCeil : t -> t
    val realTrunc : t -> t
    val realRound : t -> t
  end

(* What a 256-bit vector has besides. *)
signature SIMD_HALVES =
  sig
    type t
    type indices
    type half
    type half_indices

    val low : t -> half
    val high : t -> half
    val concat : half * half -> t

    (* Like `shuffle`, with a result that is shorter or longer than the sources. *)
    val shuffleToHalf : t * t * half_indices -> half
    val shuffleHalves : half * half * indices -> t
  end
