(* Holds every operation of every vector type to the same operation on lists of scalars. *)

val failures = ref 0
val checks = ref 0
fun expect (what, holds) = (checks := !checks + 1; if holds then () else (failures := !failures + 1; print (what ^ " is wrong\n")))
fun raisesSubscript f = (ignore (f ()); false) handle Subscript => true

type 'a three = 'a * 'a * 'a

functor Common (structure V : SIMD
                val name : string
                val sample : int -> V.elem
                val same : V.elem * V.elem -> bool
                val arithmetic : (V.elem * V.elem -> V.elem) three
                val order : (V.elem * V.elem -> bool) three) =
  struct
    val pool = Array.tabulate (200, sample)
    fun at i = V.load (pool, i)
    fun listAt i = List.tabulate (V.lanes, fn lane => Array.sub (pool, i + lane))
    fun agree (what, v, list) = expect (name ^ "." ^ what, ListPair.allEq same (V.toList v, list))
    fun pairs f = List.app f [(0, 0), (0, 41), (77, 3), (130, 131)]

    fun binary (what, f, g) = pairs (fn (i, j) => agree (what, f (at i, at j), ListPair.map g (listAt i, listAt j)))
    fun unary (what, f, g) = binary (what, f o #1, g o #1)

    fun test (what, f, g) =
      pairs (fn (i, j) =>
        let val (mask, truths) = (f (at i, at j), ListPair.map g (listAt i, listAt j))
            fun first (_, []) = NONE | first (lane, truth :: rest) = if truth then SOME lane else first (lane + 1, rest)
        in
          agree (what, V.select (mask, at 9, at 50), List.tabulate (V.lanes, fn k => sample (k + (if List.nth (truths, k) then 9 else 50))));
          expect (name ^ ".Mask", V.Mask.count mask = length (List.filter (fn t => t) truths) andalso V.Mask.first mask = first (0, truths)
                                  andalso V.Mask.all mask = List.all (fn t => t) truths
                                  andalso not (V.Mask.any (V.Mask.both (mask, V.Mask.not mask))))
        end)

    val (add, subtract, multiply) = arithmetic
    val (equal, less, lessEqual) = order
    val () = List.app binary [("+", V.+, add), ("-", V.-, subtract), ("*", V.*, multiply),
                              ("min", V.min, fn (a, b) => if less (a, b) then a else b),
                              ("max", V.max, fn (a, b) => if less (b, a) then a else b)]
    val () = List.app test [("==", V.==, equal), ("<", V.<, less), ("<=", V.<=, lessEqual), (">", V.>, fn (a, b) => less (b, a))]

    fun tree [x] = x
      | tree xs = tree (ListPair.map add (List.take (xs, length xs div 2), List.drop (xs, length xs div 2)))
    val () = expect (name ^ ".sum", same (V.sum (at 20), tree (listAt 20)))
    val () = agree ("reverse", V.reverse (at 1), rev (listAt 1))
    val () = agree ("tabulate", V.tabulate sample, listAt 0)
    val () = agree ("splat", V.splat (Array.sub (pool, 5)), map (fn _ => sample 5) (listAt 0))
    val () = agree ("loadVector", V.loadVector (Array.vector pool, 200 - V.lanes), listAt (200 - V.lanes))
    val () = agree ("update", V.update (V.update (at 0, V.lanes - 1, V.sub (at 7, 1)), 0, Array.sub (pool, 99)),
                    sample 99 :: tl (List.take (listAt 0, V.lanes - 1)) @ [sample 8])
    val () =
      let val target = Array.tabulate (V.lanes + 1, sample)
      in
        expect (name ^ " bounds", List.all raisesSubscript
          [fn () => V.store (target, 2, at 9), fn () => V.store (target, ~1, at 9), fn () => ignore (V.load (target, 2)),
           fn () => ignore (V.sub (at 0, V.lanes)), fn () => ignore (V.update (at 0, ~1, sample 0))]);
        agree ("failed store", V.load (target, 1), listAt 1);
        V.store (target, 1, at 60);
        agree ("store", V.load (target, 0), sample 0 :: List.take (listAt 60, V.lanes - 1))
      end

    (* Vectors in lists, arrays and refs, and in frames across collections. *)
    fun total [] = V.splat (sample 0) | total (v :: rest) = let val after = total rest in MLton.GC.collect (); V.+ (v, after) end
    val kept = Array.fromList (List.tabulate (3, fn i => (ref (at i), Int.toString i, at (i + 1))))
    val () = #1 (Array.sub (kept, 1)) := total (Array.foldr (fn ((_, _, v), rest) => v :: rest) [] kept)
    val () = agree ("heap", ! (#1 (Array.sub (kept, 1))),
                    foldr (fn (i, after) => ListPair.map add (listAt i, after)) (map (fn _ => sample 0) (listAt 0)) [1, 2, 3])
  end

functor Words (structure V : SIMD_WORD structure W : WORD sharing type W.word = V.elem val name : string) =
  struct
    fun sample i = if i mod 7 = 0 then W.notb (W.fromInt (i mod 3)) else W.fromLarge (LargeWord.fromInt (i + 1) * 0wx9E3779B97F4A7C15)
    fun same (a : W.word, b) = W.compare (a, b) = EQUAL
    structure C = Common (structure V = V val name = name val sample = sample val same = same
                          val arithmetic = (W.+, W.-, W.* ) val order = (same, W.<, W.<=))
    fun lessSigned (a, b) = W.toLargeIntX a < W.toLargeIntX b
    val () = List.app C.binary [("andb", V.andb, W.andb), ("orb", V.orb, W.orb), ("xorb", V.xorb, W.xorb),
                                ("minSigned", V.minSigned, fn (a, b) => if lessSigned (a, b) then a else b),
                                ("maxSigned", V.maxSigned, fn (a, b) => if lessSigned (a, b) then b else a)]
    val () = List.app C.unary [("~", V.~, W.~), ("notb", V.notb, W.notb)]
    val () = C.test ("lessSigned", V.lessSigned, lessSigned)
    fun shifts n = [("<<", fn v => V.<< (v, n), fn w => W.<< (w, n)), (">>", fn v => V.>> (v, n), fn w => W.>> (w, n)),
                    ("~>>", fn v => V.~>> (v, n), fn w => W.~>> (w, n))]
    val () = List.app (List.app C.unary o shifts) [0w0, 0w3, 0w7, 0w8, 0w31, 0w63, 0w64]
    val () = C.unary ("constant shifts", fn v => V.xorb (V.<< (v, 0w3), V.+ (V.>> (v, 0w2), V.~>> (v, 0w5))),
                      fn w => W.xorb (W.<< (w, 0w3), W.+ (W.>> (w, 0w2), W.~>> (w, 0w5))))
  end

functor Reals (structure V : SIMD_REAL structure R : REAL where type real = V.elem val name : string) =
  struct
    fun sample i = R./ (R.fromInt (i * i mod 37 - 18), R.fromInt (if i = 42 then 0 else if i mod 3 = 0 then 2 else 7))
    fun same (a, b) = R.isNan a andalso R.isNan b orelse R.== (a, b) andalso R.sameSign (a, b)
    structure C = Common (structure V = V val name = name val sample = sample val same = same
                          val arithmetic = (R.+, R.-, R.* ) val order = (R.==, R.<, R.<=))
    val () = C.binary ("/", V./, R./)
    val () = List.app C.unary [("~", V.~, R.~), ("abs", V.abs, R.abs), ("sqrt", V.sqrt, R.Math.sqrt), ("realFloor", V.realFloor, R.realFloor),
                               ("realCeil", V.realCeil, R.realCeil), ("realTrunc", V.realTrunc, R.realTrunc), ("realRound", V.realRound, R.realRound)]
  end

structure A = Words (structure V = Word8x16 structure W = Word8 val name = "Word8x16")
structure A = Words (structure V = Word8x32 structure W = Word8 val name = "Word8x32")
structure A = Words (structure V = Word16x8 structure W = Word16 val name = "Word16x8")
structure A = Words (structure V = Word16x16 structure W = Word16 val name = "Word16x16")
structure A = Words (structure V = Word32x4 structure W = Word32 val name = "Word32x4")
structure A = Words (structure V = Word32x8 structure W = Word32 val name = "Word32x8")
structure A = Words (structure V = Word64x2 structure W = Word64 val name = "Word64x2")
structure A = Words (structure V = Word64x4 structure W = Word64 val name = "Word64x4")
structure A = Reals (structure V = Real32x4 structure R = Real32 val name = "Real32x4")
structure A = Reals (structure V = Real32x8 structure R = Real32 val name = "Real32x8")
structure A = Reals (structure V = Real64x2 structure R = Real64 val name = "Real64x2")
structure A = Reals (structure V = Real64x4 structure R = Real64 val name = "Real64x4")

val unknown = length (CommandLine.arguments ())
val x = Word32.fromInt unknown
val wide = Word32x8.make (x, x + 0w1, 0w2, 0w3, 0w4, 0w5, x + 0w6, 0w7)
val () = expect ("halves", Word32x8.toList (Word32x8.concat (Word32x8.high wide, Word32x8.low wide)) = [0w4, 0w5, 0w6, 0w7, 0w0, 0w1, 0w2, 0w3])
val () = expect ("variable shuffle", Word32x4.toList (Word32x8.shuffleToHalf (wide, Word32x8.~ wide, (unknown + 9, 6, unknown, 15)))
                                     = [0wxFFFFFFFF, 0w6, 0w0, 0wxFFFFFFF9])
val () = expect ("bad index", raisesSubscript (fn () => Word32x8.shuffleToHalf (wide, wide, (0, 16, 0, 0)))
                              andalso raisesSubscript (fn () => Word32x8.shuffleToHalf (wide, wide, (0, 0, unknown - 1, 0))))
val () = expect ("bits", Word64x2.toList (Word64x2.fromBits (Real64x2.toBits (Real64x2.make (real unknown, ~2.0)))) = [0w0, 0wxC000000000000000])
val () = expect ("eq", MLton.eq (Word32x8.low wide, Word32x4.make (0w0, 0w1, 0w2, 0w3)) andalso not (MLton.eq (wide, Word32x8.~ wide)))
val () = print (Int.toString (!checks) ^ " checks, " ^ Int.toString (!failures) ^ " failures\n")
