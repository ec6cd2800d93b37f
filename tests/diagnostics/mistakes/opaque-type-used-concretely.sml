structure Money :> sig
  type amount
  val fromCents : int -> amount
  val toCents : amount -> int
end =
struct
  type amount = int
  fun fromCents c = c
  fun toCents a = a
end

val price = Money.fromCents 250
val () = print (Int.toString price ^ "\n")
