(* Sets of flags, as C stores them in a word. *)

signature BIT_FLAGS =
  sig
    eqtype flags
    val toWord : flags -> word64
    val fromWord : word64 -> flags
    val all : flags
    val flags : flags list -> flags
    val intersect : flags list -> flags
    val clear : flags * flags -> flags
    val allSet : flags * flags -> bool
    val anySet : flags * flags -> bool
  end

functor BitFlags (val all : word64) :> BIT_FLAGS =
  struct
    type flags = word64
    val all = all
    fun toWord set = set
    fun fromWord bits = Prim.andb (bits, all)
    fun flags sets : flags = foldl Prim.orb 0w0 sets
    fun intersect sets = foldl Prim.andb all sets
    fun clear (unwanted, set) = Prim.andb (Prim.notb unwanted, set)
    fun allSet (wanted : flags, set) = Prim.andb (wanted, set) = wanted
    fun anySet (wanted : flags, set) = Prim.andb (wanted, set) <> 0w0
  end
