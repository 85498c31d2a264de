# Makes a dataset in 64 parts, 16 at a time. A pod that is evicted starts again and keeps its
# finished shards. Build the image from the repository's Dockerfile, and put in your own buckets.
#
#   kubectl create secret generic foxing-storage --from-env-file=aws.env   # AWS_ACCESS_KEY_ID=… and so on
#   kubectl apply -f job.yaml
apiVersion: batch/v1
kind: Job
metadata:
  name: foxing-pages
spec:
  completionMode: Indexed
  completions: 64 # the same as PARTS below
  parallelism: 16
  backoffLimitPerIndex: 5
  # Wrong usage fails every part, and so ends the job. Its status, 2, is no sure sign of it, because
  # Go also ends with 2 when it crashes or runs out of memory.
  maxFailedIndexes: 8
  podFailurePolicy:
    rules:
      - action: Ignore # pre-emption is not the part's fault
        onPodConditions:
          - {type: DisruptionTarget, status: "True"}
  template:
    spec:
      restartPolicy: Never
      securityContext: {runAsNonRoot: true, runAsUser: 1000, fsGroup: 1000}
      containers:
        - name: part
          image: foxing:0.2.0
          # Status 3 means done, with some inputs set aside.
          command:
            - sh
            - -c
            - '"$@" --part "$JOB_COMPLETION_INDEX/$PARTS"; status=$?; [ $status = 3 ] || exit $status'
            - sh
          args:
            - synth
            - generate
            - --recipe=phd
            - --text=s3://my-bucket/wikipedia
            - --count=176000000
            - --out=s3://my-bucket/pages
          env:
            - {name: PARTS, value: "64"}
            - {name: TMPDIR, value: /scratch} # one shard on its way to the bucket
            - {name: XDG_CACHE_HOME, value: /scratch} # the corpus's index, as large as its text
          envFrom:
            - secretRef: {name: foxing-storage, optional: true} # not needed with a workload identity
          resources:
            requests: {cpu: "4", memory: 2Gi, ephemeral-storage: 40Gi}
            limits: {cpu: "4", memory: 2Gi}
          volumeMounts:
            - {name: scratch, mountPath: /scratch}
      volumes:
        - {name: scratch, emptyDir: {}}
