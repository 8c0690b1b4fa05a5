apiVersion: v1
kind: Secret
metadata:
  name: payment
stringData:
  apiKey: ${PAYMENT_API_KEY}
