(* What the overloaded operators mean at each word type. A word that does not fill its container is
   kept zero-extended, so only the operations that can set higher bits need `wrap`. *)

signature WORD_OPS =
  sig
    eqtype word
    val bits : word32
    (* Clears the container's bits above the word's. *)
    val wrap : word -> word
    val + : word * word -> word
    val - : word * word -> word
    val * : word * word -> word
    val div : word * word -> word
    val mod : word * word -> word
    val ~ : word -> word
    val < : word * word -> bool
    val <= : word * word -> bool
    val > : word * word -> bool
    val >= : word * word -> bool
  end

functor WordOps (eqtype word val bits : word32 val wrap : word -> word) : WORD_OPS =
  struct
    type word = word
    val bits = bits
    val wrap = wrap

    fun x + y = wrap (Prim.add (x, y))
    fun x - y = wrap (Prim.sub (x, y))
    fun x * y = wrap (Prim.mul (x, y))
    fun ~ x = wrap (Prim.neg x)

    fun isZero (x : word) = x = Prim.resizeU (0w0 : word32)
    fun x div y = if isZero y then raise Div else Prim.quotU (x, y)
    fun x mod y = if isZero y then raise Div else Prim.remU (x, y)

    val op < : word * word -> bool = Prim.ltU
    val op <= : word * word -> bool = Prim.leU
    fun x > y = y < x
    fun x >= y = y <= x
  end

functor MachineWordOps (eqtype word val bits : word32) =
  WordOps (type word = word val bits = bits fun wrap (w : word) = w)

functor NarrowWordOps (eqtype word val bits : word32) =
  WordOps (type word = word
           val bits = bits
           fun wrap (w : word) = Prim.andb (w, Prim.resizeU (Prim.notb (Prim.shl (0wxFFFFFFFF : word32, bits)))))

structure Word8Ops = MachineWordOps (type word = word8 val bits : word32 = 0w8)
structure Word16Ops = MachineWordOps (type word = word16 val bits : word32 = 0w16)
structure Word32Ops = MachineWordOps (type word = word32 val bits : word32 = 0w32)
structure Word64Ops = MachineWordOps (type word = word64 val bits : word32 = 0w64)

structure Word1Ops = NarrowWordOps (type word = word1 val bits : word32 = 0w1)
structure Word2Ops = NarrowWordOps (type word = word2 val bits : word32 = 0w2)
structure Word3Ops = NarrowWordOps (type word = word3 val bits : word32 = 0w3)
structure Word4Ops = NarrowWordOps (type word = word4 val bits : word32 = 0w4)
structure Word5Ops = NarrowWordOps (type word = word5 val bits : word32 = 0w5)
structure Word6Ops = NarrowWordOps (type word = word6 val bits : word32 = 0w6)
structure Word7Ops = NarrowWordOps (type word = word7 val bits : word32 = 0w7)
structure Word9Ops = NarrowWordOps (type word = word9 val bits : word32 = 0w9)
structure Word10Ops = NarrowWordOps (type word = word10 val bits : word32 = 0w10)
structure Word11Ops = NarrowWordOps (type word = word11 val bits : word32 = 0w11)
structure Word12Ops = NarrowWordOps (type word = word12 val bits : word32 = 0w12)
structure Word13Ops = NarrowWordOps (type word = word13 val bits : word32 = 0w13)
structure Word14Ops = NarrowWordOps (type word = word14 val bits : word32 = 0w14)
structure Word15Ops = NarrowWordOps (type word = word15 val bits : word32 = 0w15)
structure Word17Ops = NarrowWordOps (type word = word17 val bits : word32 = 0w17)
structure Word18Ops = NarrowWordOps (type word = word18 val bits : word32 = 0w18)
structure Word19Ops = NarrowWordOps (type word = word19 val bits : word32 = 0w19)
structure Word20Ops = NarrowWordOps (type word = word20 val bits : word32 = 0w20)
structure Word21Ops = NarrowWordOps (type word = word21 val bits : word32 = 0w21)
structure Word22Ops = NarrowWordOps (type word = word22 val bits : word32 = 0w22)
structure Word23Ops = NarrowWordOps (type word = word23 val bits : word32 = 0w23)
structure Word24Ops = NarrowWordOps (type word = word24 val bits : word32 = 0w24)
structure Word25Ops = NarrowWordOps (type word = word25 val bits : word32 = 0w25)
structure Word26Ops = NarrowWordOps (type word = word26 val bits : word32 = 0w26)
structure Word27Ops = NarrowWordOps (type word = word27 val bits : word32 = 0w27)
structure Word28Ops = NarrowWordOps (type word = word28 val bits : word32 = 0w28)
structure Word29Ops = NarrowWordOps (type word = word29 val bits : word32 = 0w29)
structure Word30Ops = NarrowWordOps (type word = word30 val bits : word32 = 0w30)
structure Word31Ops = NarrowWordOps (type word = word31 val bits : word32 = 0w31)
