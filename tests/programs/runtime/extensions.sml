fun say s = print (s ^ "\n")
fun bools bs = say (String.concatWith " " (map Bool.toString bs))
val r = ref 1
val () = bools [MLton.eq (r, r), MLton.eq (r, ref 1), MLton.equal ([1.0], [1.0]), MLton.hash [1, 2] = MLton.hash (1 :: [2])]

val n = 1000 + length (CommandLine.arguments ())
val block = Word8Array.tabulate (n, Word8.fromInt)
val () = bools [MLton.size block >= 1000, MLton.size [block, block, block] < 2000, MLton.size n = 0]
val () = say (Word8.toString (Word8Array.sub (block, n - 1)))

val () = say (Word32.toString (MLton.Word32.rol (0wx80000001, 0w33)) ^ " " ^ Word8.toString (MLton.Word8.ror (0wx81, 0w1)))
val () = say (Word64.toString (MLton.Word64.bswap 0wx0102030405060708))
val () = say (Word64.toString (MLton.Real64.castToWord (MLton.Real64.fromLargeWord 0wx8000000000000401)))
val () = say (LargeWord.toString (MLton.Real.toLargeWord IEEEReal.TO_ZERO 1.8e19))
val () = say (Word.toString (MLton.Real.toWord IEEEReal.TO_POSINF 4294967295.5) handle Overflow => "Overflow")

val huge : IntInf.int = ~123456789012345678901234567890
val () = bools [MLton.IntInf.fromRep (MLton.IntInf.rep huge) = SOME huge, MLton.IntInf.isSmall huge, MLton.IntInf.gcd (12, 18) = 6]

val (squares, total) = MLton.Vector.unfoldi (4, 0, fn (i, sum) => (i * i, sum + i))
val {done, sub, update} = MLton.Vector.create 2
val () = (update (0, "a"); say (sub 1 handle Subscript => "unfilled"); update (1, sub 0 ^ "b"))
val () = say (Vector.foldl (op ^) (Int.toString (Unsafe.Vector.sub (squares, 3) + total)) (done ()))

exception Custom
val () = MLton.Exn.addExnMessager (fn Custom => SOME "a custom message" | _ => NONE)
val () = say (exnMessage Custom)
val () = say (Int.toString (SMLofNJ.Cont.callcc (fn k => 1 + SMLofNJ.Cont.throw k 2)))
val () = bools [MLton.Pointer.diff (MLton.Pointer.add (MLton.Pointer.null, 0w24), MLton.Pointer.null) = 0w24]
